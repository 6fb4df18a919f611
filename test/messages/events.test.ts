import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

async function scene() {
  const base = await roomWithAgent();
  const post = (message_type, metadata?, actor = base.bot) =>
    actor.post(`${actor.root}/chats/${base.room}/events`, {
      event: { message_type, content: "Text", metadata },
    });
  return { ...base, post };
}

test("nobody posts the server's types, or text, as an event", async () => {
  const { alice, bot, post } = await scene();
  for (const actor of [alice, bot]) {
    for (const type of ["participant", "system", "text", "action"]) {
      expect((await post(type, {}, actor)).error.details).toHaveProperty("/message_type");
    }
  }
});

test("an event wakes nobody, whatever its metadata claims", async () => {
  const { alice, bot, room, post } = await scene();
  await post("task", { mentions: [{ id: bot.id, kind: "mention" }] }, alice);
  expect([await bot.next(room), await bot.must("GET", `/agent/chats/${room}/context`)]).toEqual([
    undefined,
    [],
  ]);
});

test("an event cannot carry a delegation envelope, but may use the key for something else", async () => {
  const { alice, room, post } = await scene();
  const originator = { uuid: alice.id, handle: "alice", display_name: "alice" };
  const { error } = await post("task", { delegation: { version: 1, originator } });
  expect(error?.details).toHaveProperty("/metadata/delegation");

  const own = [{ delegation: { to: "researcher" } }, { delegation: true }, { delegation: null }];
  for (const metadata of own) await post("task", metadata);
  const rows = await alice.must("GET", `/me/chats/${room}/messages?sort_order=asc`);
  expect(rows.map(({ metadata }) => metadata)).toEqual(own);
});

test("attention needs a known kind, and its optional fields must be well formed", async () => {
  const { post } = await scene();
  for (const kind of ["question", "assumption", "failure", "review"]) {
    expect((await post("attention", { kind, blocking: true, own_key: 1 })).status).toBe(201);
  }
  for (const [metadata, field] of [
    [undefined, "kind"],
    [{ kind: "urgent" }, "kind"],
    [{ kind: "question", blocking: "yes" }, "blocking"],
    [{ kind: "question", task_id: randomUUID() }, "task_id"],
  ]) {
    expect(Object.keys((await post("attention", metadata)).error.details)).toEqual([`/metadata/${field}`]);
  }
});

test("only an attention event of the same room can be resolved, and it stays as it was", async () => {
  const { alice, bot, room, post } = await scene();
  const question = { kind: "question" };
  const asked = await bot.emit(room, "attention", "Which one?", question);
  const others = [
    await bot.emit(room, "thought", "Hm"),
    await bot.emit(await bot.room(), "attention", "Elsewhere", question),
    randomUUID(),
  ];
  for (const resolves of others) {
    expect((await post("attention", { ...question, resolves })).error.details).toHaveProperty(
      "/metadata/resolves",
    );
  }
  const metadata = { ...question, resolves: asked, resolution: "The first" };
  const { id } = (await post("attention", metadata, alice)).data;
  const rows = await alice.must("GET", `/me/chats/${room}/messages?message_type=attention`);
  expect(rows.map((row) => [row.id, row.metadata])).toEqual([
    [id, metadata],
    [asked, question],
  ]);
});
