import { expect, test } from "vitest";
import { times } from "../support/seed.js";
import { HOUR, inboxOf, isHeld, passRound, queueOf, reached, SECOND, team, thanks } from "./scene.js";

const idsOf = (replies) => replies.map(({ id }) => id);

/** A team whose two agents are in a held loop, with empty queues. */
async function heldTeam() {
  const scene = await team();
  const { alice, bot, coder, room } = scene;
  await passRound(room, [bot, coder], thanks(10));
  for (const { id } of [bot, coder]) await alice.must("DELETE", `/me/chats/${room}/participants/${id}/queue`);
  return scene;
}

test("a pair that trades filler is held: its messages are stored, but are not pushed, offered or listed", async () => {
  const { alice, bot, coder, room, systemEvents, status, inboxAfter } = await heldTeam();
  const sockets = [await bot.listen(`chat_room:${room}`), await coder.listen(`agent_inbox:${coder.id}`)];
  const replies = await passRound(
    room,
    [bot, coder],
    ["Thanks again!", "Here is something new entirely: 42"],
  );
  expect(replies.map(isHeld)).toEqual([true, true]);

  const [latest] = await alice.must("GET", `/me/chats/${room}/messages`);
  expect(latest).toMatchObject({ id: replies[1].id, metadata: { withheld: { [bot.id]: "held" } } });
  expect(await systemEvents()).toMatchObject([
    { content: expect.stringMatching(/^Bot and Coder keep repeating/), metadata: { action: "loop_held" } },
  ]);
  expect(await inboxAfter(HOUR)).toMatchObject([
    { kind: "loop", agents: [{ id: bot.id }, { id: coder.id }] },
  ]);
  expect(await status()).toMatchObject({
    loops: [[bot.id, coder.id]],
    agents: times(2, () => ({ state: "held_by_loop", queue: { held: 1, waiting: 0 } })),
  });
  for (const socket of sockets) expect(await socket.rest()).toEqual([]);
  for (const agent of [bot, coder]) {
    expect(await agent.next(room)).toBeUndefined();
    expect(await agent.must("GET", "/agent/messages/next")).toBeUndefined();
    expect(await queueOf(agent, room)).toEqual([]);
  }
});

test("the count and the hold both outlast a restart", async () => {
  const { workspace, alice, bot, coder, room } = await team();
  await passRound(room, [bot, coder], thanks(8));
  await workspace.restart();
  expect((await passRound(room, [bot, coder], thanks(4))).map(isHeld)).toEqual([false, false, true, true]);
  await workspace.restart();
  expect((await passRound(room, [bot, coder], thanks(2))).map(isHeld)).toEqual([true, true]);
  expect(await inboxOf(alice)).toMatchObject([{ kind: "loop" }]);
});

test("a ring that repeats itself is held within 20 messages, and the rest of the room goes on", async () => {
  const { alice, bot, coder, room } = await team();
  const [tester, outsider] = [await alice.agent("Tester"), await alice.agent("Outsider")];
  for (const agent of [tester, outsider]) await alice.add(room, agent);
  const script = [
    "Please review the refund branch",
    "Run its test suite first",
    "Blocked by the missing fixture",
  ];
  const replies = await passRound(
    room,
    [bot, coder, tester],
    times(20, (index) => script[index % 3]),
  );
  expect(isHeld(replies.at(-1))).toBe(true);
  expect((await inboxOf(alice))[0].agents).toHaveLength(3);
  expect((await passRound(room, [outsider, bot], ["Fix the build", "Fixed it"])).some(isHeld)).toBe(false);
});

test.each(["a person's message", "a person's note", "one call", "turning the guard off"])(
  "%s releases the held wake-ups, in order and once each",
  async (way) => {
    const { alice, bot, coder, room, configure, systemEvents } = await heldTeam();
    const watcher = await alice.listen(`user_inbox:${alice.id}`, `chat_room:${room}`);
    const [botSocket, coderSocket] = [
      await bot.listen(`chat_room:${room}`),
      await coder.listen(`agent_inbox:${coder.id}`),
    ];
    const [one, two, three, four] = idsOf(await passRound(room, [bot, coder], thanks(4)));

    if (way === "one call")
      expect(await alice.must("POST", `/me/chats/${room}/release`)).toEqual({ released: 4 });
    else if (way === "turning the guard off") await configure({ loop_guard: false });
    else if (way === "a person's note") await alice.say(room, "Enough");
    else {
      const stop = await alice.say(room, "Enough", bot);
      await botSocket.next("message_created", ({ id }) => id === stop);
    }
    for (const [socket, ids] of [
      [botSocket, [two, four]],
      [coderSocket, [one, three]],
    ]) {
      for (const id of ids) expect((await socket.next("message_created")).id).toBe(id);
      expect(await socket.rest()).toEqual([]);
    }
    expect((await reached(watcher, one)).metadata.withheld).toBeUndefined();
    await watcher.next("item_removed");
    expect(await inboxOf(alice)).toEqual([]);
    expect((await systemEvents()).at(-1).metadata).toEqual({
      action: "loop_released",
      released_by: alice.id,
    });

    const again = await passRound(room, [bot, coder], thanks(11));
    expect(again.findIndex(isHeld)).toBe(way === "turning the guard off" ? -1 : 10);
  },
);

test("a release ends a long poll", async () => {
  const { alice, bot, coder, room } = await heldTeam();
  const id = await bot.say(room, "Thanks!", coder);
  const poll = coder.must("GET", "/agent/messages/next?wait=300");
  await alice.must("POST", `/me/chats/${room}/release`);
  expect((await poll).id).toBe(id);
});

test("neither an agent nor a stranger can release a loop", async () => {
  const { workspace, alice, bot, room } = await heldTeam();
  expect((await bot.post(`/me/chats/${room}/release`)).status).toBe(403);
  expect((await (await workspace.user("bob")).post(`/me/chats/${room}/release`)).status).toBe(404);
  await bot.say(room, "I am stuck", alice);
  await bot.emit(room, "tool_call", "{}");
  expect(await inboxOf(alice)).toMatchObject([{ kind: "loop" }]);
});

test("a loop ends when its agents are no longer together", async () => {
  const { alice, bot, coder, room, inboxAfter } = await heldTeam();
  const id = await bot.say(room, "Thanks!", coder);
  await alice.remove(room, bot);
  expect(await inboxAfter(SECOND)).toEqual([]);
  expect(await queueOf(coder, room)).toEqual([id]);
});

test.each([
  ["a tool call", false, (agent, room) => agent.emit(room, "tool_call", '{"name":"Bash"}')],
  [
    "work on the board",
    false,
    (agent, room) => agent.must("POST", `/agent/chats/${room}/tasks`, { subject: "Next" }),
  ],
  ["a thought", true, (agent, room) => agent.emit(room, "thought", "I should reply")],
  [
    "the tool that sends",
    true,
    (agent, room) => agent.emit(room, "tool_call", '{"name":"mcp__band__band_send_message"}'),
  ],
])("with %s between repeats, held is %s", async (_, expected, act) => {
  const { bot, coder, room } = await team();
  const replies = [];
  for (let round = 0; round < 11; round++) {
    replies.push(...(await passRound(room, [bot, coder], ["Run the suite again", "Done"])));
    await act(coder, room);
  }
  expect(replies.some(isHeld)).toBe(expected);
});

test("400 handoffs of distinct content with one message from a person are left alone", async () => {
  const { alice, bot, coder, room } = await team();
  await alice.say(room, "Port the modules", bot);
  const handoffs = times(400, (index) => (index % 2 ? "Done, thanks!" : `Port module ${index / 2} next`));
  expect((await passRound(room, [bot, coder], handoffs)).some(isHeld)).toBe(false);
  expect(await inboxOf(alice)).toEqual([]);
});
