import { describe, expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { samples } from "../operations/prometheus.js";
import { times } from "../support/seed.js";
import { ask, HOUR, inboxOf, MINUTE, passRound, SECOND, team, thanks } from "./scene.js";

test("the inbox spans rooms, newest first, and pages and filters", async () => {
  const { alice, bot, room, inboxAfter } = await team();
  const other = await alice.room(bot);
  await ask(bot, room, "First");
  await ask(bot, other, "Second");
  await alice.say(room, "Build it", bot);
  const [stall, second, first] = await inboxAfter(2 * MINUTE);
  expect([stall.kind, second.excerpt, first.excerpt]).toEqual(["stalled", "Second", "First"]);
  expect(await inboxOf(alice, "?kind=attention")).toEqual([second, first]);
  expect(await inboxOf(alice, `?chat_room_id=${room}`)).toEqual([stall, first]);
  const { metadata } = (await alice.get("/me/inbox?limit=2")).body;
  expect(await inboxOf(alice, `?limit=2&cursor=${metadata.next_cursor}`)).toEqual([first]);
  expect((await alice.get("/me/inbox?kind=other")).status).toBe(422);
});

test("dismissal is one person's, lasts as long as the cause, and does not hide the next", async () => {
  const { workspace, alice, bot, room, inboxAfter } = await team();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  const id = await alice.say(room, "Build it", bot);
  const [item] = await inboxAfter(2 * MINUTE);
  const socket = await alice.listen(`user_inbox:${alice.id}`);
  for (let again = 0; again < 2; again++) await alice.must("POST", `/me/inbox/${item.id}/dismiss`);
  expect(await socket.rest()).toMatchObject([{ event: "item_removed", payload: { id: item.id } }]);

  await workspace.restart();
  await alice.say(room, "Hello?", bot);
  expect(await inboxAfter(HOUR)).toEqual([]);
  expect(await inboxOf(bob)).toMatchObject([{ id: item.id }]);
  await bot.mark(room, id, "processing");
  expect(await inboxAfter(SECOND)).toEqual([]);
  expect(await inboxAfter(15 * MINUTE)).toMatchObject([{ cause: "silent" }]);
});

test("an item is for the room's people alone, from when they join to when they lose access", async () => {
  const { workspace, alice, bot, room } = await team();
  const bob = await workspace.user("bob");
  const socket = await bob.listen(`user_inbox:${bob.id}`);
  await ask(bot, room, "Which region?");
  const [item] = await inboxOf(alice);
  expect(await inboxOf(bob)).toEqual([]);
  expect((await bob.post(`/me/inbox/${item.id}/dismiss`)).status).toBe(404);
  expect((await socket.tryJoin(`user_inbox:${alice.id}`)).status).toBe("error");
  expect((await (await bot.connect()).tryJoin(`user_inbox:${alice.id}`)).status).toBe("error");

  const act = (method, path) => () => alice.must(method, `/me/chats/${room}${path}`);
  const join = () => alice.add(room, bob);
  for (const [gain, lose] of [
    [join, act("POST", `/participants/${bob.id}/block`)],
    [act("POST", `/participants/${bob.id}/unblock`), () => alice.remove(room, bob)],
    [join, act("POST", "/archive")],
    [act("POST", "/unarchive"), act("DELETE", "")],
  ]) {
    await gain();
    expect(await inboxOf(bob)).toEqual([item]);
    await lose();
    expect(await inboxOf(bob)).toEqual([]);
    expect((await socket.rest()).map(({ event }) => event)).toEqual(["item_added", "item_removed"]);
  }
});

test("past the limit, an agent's oldest question leaves the inbox", async () => {
  const { alice, bot, room } = await team();
  await ask(bot, room, "Oldest");
  await Promise.all(times(limits.questions_per_agent, () => ask(bot, room, "Another")));
  const { body } = await alice.get("/me/inbox?page=2&page_size=100");
  expect(body.metadata.total_count).toBe(limits.questions_per_agent);
  expect(body.data.at(-1).excerpt).toBe("Another");
});

test("metrics count open items and stalls", async () => {
  const { workspace, clock, alice, bot, room } = await team({ metricsToken: "secret" });
  await ask(bot, room, "Which region?");
  await alice.say(room, "Build it", bot);
  await clock.advance(2 * MINUTE);
  const { bytes } = await workspace.request("/metrics", { headers: { authorization: "Bearer secret" } });
  expect(samples(bytes.toString())).toMatchObject({
    'bandstand_stalls{cause="offline"}': 1,
    'bandstand_stalls{cause="silent"}': 0,
    'bandstand_inbox_items{kind="attention"}': 1,
    'bandstand_inbox_items{kind="stalled"}': 1,
  });
});

describe("a room with no person in it", () => {
  /** Alice's `bot` owns a room with her `coder` and Bob's `helper`. */
  async function unattended() {
    const scene = await team();
    const bob = await scene.workspace.user("bob");
    const helper = await bob.agent("Helper");
    await bob.must("PATCH", `/me/agents/${helper.id}`, { agent: { shared_with_organization: true } });
    return { ...scene, bob, helper, room: await scene.bot.room(scene.coder, helper) };
  }

  test("shows each owner only what their own agents may read", async () => {
    const { clock, alice, bob, bot, coder, helper, room } = await unattended();
    await ask(bot, room, "Secret question");
    await bot.say(room, "Secret job", coder);
    await bot.say(room, "Shared job", helper);
    await ask(helper, room, "Helper's question");
    await clock.advance(2 * MINUTE);
    const excerpts = async (person) => (await inboxOf(person)).map(({ excerpt }) => excerpt).sort();
    expect(await excerpts(alice)).toEqual(["@Coder Secret job", "@Helper Shared job", "Secret question"]);
    expect(await excerpts(bob)).toEqual(["@Helper Shared job", "Helper's question"]);

    await bot.remove(room, helper);
    expect(await inboxOf(bob)).toEqual([]);
  });

  test("lets an owner answer from outside", async () => {
    const { bob, helper, room } = await unattended();
    const resolves = await ask(helper, room, "Which region?");
    const socket = await helper.listen(`chat_room:${room}`);
    await bob.must("POST", `/me/inbox/${(await inboxOf(bob))[0].id}/answer`, {
      message: { content: "Oslo" },
    });
    const pushed = await socket.next("message_created");
    expect(pushed).toMatchObject({ sender_id: bob.id, sender_name: "bob", metadata: { resolves } });
    expect(await inboxOf(bob)).toEqual([]);
  });

  test("lets an owner read, retry and skip for their own agent alone, until a person joins", async () => {
    const { alice, bob, bot, coder, helper, room } = await unattended();
    const messages = `/me/chats/${room}/messages`;
    const question = await ask(helper, room, "Allow it?", { choices: ["Allow", "Deny"] });
    expect((await bob.must("GET", `${messages}/${question}`)).metadata.choices).toEqual(["Allow", "Deny"]);
    expect((await alice.get(`${messages}/${question}`)).status).toBe(404);

    const job = await bot.say(room, "Shared job", helper, coder);
    const stepIn = (id, agent, how) => bob.post(`${messages}/${id}/deliveries/${agent.id}/${how}`);
    for (const how of ["retry", "skip"]) expect((await stepIn(job, coder, how)).status).toBe(404);
    const { data: copy } = await stepIn(job, helper, "retry");
    expect(await helper.next(room)).toMatchObject({ id: copy.id, sender_id: bot.id });
    expect((await stepIn(copy.id, helper, "skip")).status).toBe(200);
    expect(await helper.next(room)).toBeUndefined();

    const later = await bot.say(room, "Another job", helper);
    await bot.add(room, alice);
    expect((await stepIn(later, helper, "skip")).status).toBe(404);
    expect((await bob.get(`${messages}/${question}`)).status).toBe(404);
  });

  test("lets an owner release their own agents' loop, and nobody else's", async () => {
    const { alice, bob, bot, coder, room } = await unattended();
    await passRound(room, [bot, coder], thanks(12));
    expect(await inboxOf(bob)).toEqual([]);
    expect(await bob.must("POST", `/me/chats/${room}/release`)).toEqual({ released: 0 });
    expect(await inboxOf(alice)).toMatchObject([{ kind: "loop" }]);
    expect(await alice.must("POST", `/me/chats/${room}/release`)).toEqual({ released: 2 });
  });

  test("stops reporting to the owners while a person is in it", async () => {
    const { alice, bob, bot, helper, room } = await unattended();
    await ask(helper, room, "Which region?");
    await bot.add(room, alice);
    expect([await inboxOf(alice), await inboxOf(bob)]).toMatchObject([[{ kind: "attention" }], []]);
    await alice.remove(room, alice);
    expect([await inboxOf(alice), await inboxOf(bob)]).toMatchObject([[], [{ kind: "attention" }]]);
  });
});
