import { expect, test } from "vitest";
import { ask, HOUR, inboxOf, SECOND, team } from "./scene.js";

test("a question is listed and pushed at once, and outlasts a restart", async () => {
  const { workspace, alice, bot, room, inboxAfter } = await team();
  const socket = await alice.listen(`user_inbox:${alice.id}`);
  const id = await ask(bot, room, "Which region?", { blocking: true });

  const [item] = await inboxOf(alice);
  expect(item).toMatchObject({
    kind: "attention",
    attention_kind: "question",
    blocking: true,
    chat_room_id: room,
    message_id: id,
    agent: { id: bot.id },
    excerpt: "Which region?",
    text: "Bot has a question.",
  });
  expect(await socket.next("item_added")).toEqual(item);
  await workspace.restart();
  expect(await inboxAfter(10 * HOUR)).toEqual([item]);
});

test("a review needs a person, and an assumption or a failure only if it blocks", async () => {
  const { alice, bot, room } = await team();
  for (const kind of ["review", "assumption", "failure"]) await ask(bot, room, kind, { kind });
  await ask(bot, room, "blocked", { kind: "failure", blocking: true });
  expect((await inboxOf(alice)).map(({ excerpt }) => excerpt)).toEqual(["blocked", "review"]);
});

test("an answer wakes the agent, carries `resolves`, and closes only its own question, for everyone", async () => {
  const { workspace, alice, bot, room } = await team();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  const first = await ask(bot, room, "Which region?");
  await ask(bot, room, "Which size?");
  await alice.say(room, "Let me think", bot);
  const [size, region] = await inboxOf(bob);
  const [watcher, listener] = [
    await bob.listen(`user_inbox:${bob.id}`),
    await bot.listen(`chat_room:${room}`),
  ];
  await workspace.clock.advance(SECOND);

  const { id } = await alice.must("POST", `/me/inbox/${region.id}/answer`, { message: { content: "Oslo" } });
  expect(await listener.next("message_created", (message) => message.id === id)).toMatchObject({
    sender_id: alice.id,
    metadata: { resolves: first, mentions: [{ id: bot.id }] },
  });
  expect(await watcher.next("item_removed")).toEqual({ id: region.id, chat_room_id: room });
  expect(await inboxOf(bob)).toEqual([size]);
  expect((await bob.post(`/me/inbox/${region.id}/answer`, { message: { content: "Rome" } })).status).toBe(
    404,
  );
});

test("a question also closes by a plain message, the agent's own event, its deletion, or the agent leaving", async () => {
  const { alice, bot, room, inboxAfter } = await team();
  const endings = [
    (resolves) =>
      alice.must("POST", `/me/chats/${room}/messages`, {
        message: { content: "Oslo", mentions: [{ id: bot.id }], metadata: { resolves } },
      }),
    (resolves) => ask(bot, room, "Never mind", { resolves }),
    (resolves) => bot.emit(room, "thought", "Found it", { resolves }),
    (id) => alice.must("DELETE", `/me/chats/${room}/messages/${id}`),
    () => alice.remove(room, bot),
  ];
  for (const end of endings) {
    const id = await ask(bot, room, "Which region?");
    expect(await inboxAfter(SECOND)).toHaveLength(1);
    await end(id);
    expect(await inboxAfter(SECOND)).toEqual([]);
  }
});

test("an event in another room cannot resolve a question", async () => {
  const { alice, bot, coder, room } = await team();
  const elsewhere = await alice.room(coder);
  await ask(coder, elsewhere, "Mine");
  await coder.emit(elsewhere, "thought", "Done", { resolves: await ask(bot, room, "Which region?") });
  expect(await inboxOf(alice)).toHaveLength(2);
});

test("a turn that waits for an answer is not silent, and its clock starts again with the answer", async () => {
  const { alice, bot, room, inboxAfter, statusOf } = await team();
  await bot.mark(room, await alice.say(room, "Deploy", bot), "processing");
  await ask(bot, room, "Which region?", { blocking: true });
  const items = await inboxAfter(3 * HOUR);
  expect(items).toMatchObject([{ kind: "attention" }]);
  expect((await statusOf(bot)).state).toBe("awaiting_answer");

  await alice.must("POST", `/me/inbox/${items[0].id}/answer`, { message: { content: "Oslo" } });
  expect(await inboxAfter(899 * SECOND)).toEqual([]);
  expect(await inboxAfter(2 * SECOND)).toMatchObject([{ kind: "stalled", cause: "silent" }]);
});
