import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

async function withBacklog(size = 2) {
  const scene = await roomWithAgent();
  const { alice, bot, room } = scene;
  const backlog = [];
  for (let n = 0; n < size; n++) backlog.push(await alice.say(room, `while away ${n}`, bot));
  /** Sends one more mention, and resolves to the ids of all that the socket got before it. */
  const pushedBefore = async (socket) => {
    const marker = await alice.say(room, "marker", bot);
    await socket.next("message_created", ({ id }) => id === marker);
    await bot.mark(room, marker, "processing", "processed");
    return (await socket.rest()).map(({ payload }) => payload.id);
  };
  return { ...scene, backlog, topic: `chat_room:${room}`, pushedBefore };
}

test("a second after a join, missed mentions arrive, oldest first and ahead of newer ones", async () => {
  const { alice, bot, room, clock, backlog, topic, pushedBefore } = await withBacklog(70);
  await bot.mark(room, backlog[0], "processing");
  const socket = await bot.listen(topic);
  const newer = await alice.say(room, "newer", bot);
  await clock.advance(999);
  expect(await socket.rest()).toEqual([]);
  await clock.advance(1);
  expect(await pushedBefore(socket)).toEqual([...backlog.slice(1), newer]);
});

test("a push that a pong confirmed is not replayed, even after a restart", async () => {
  const { workspace, alice, bot, room, topic, pushedBefore } = await withBacklog(0);
  const watcher = await alice.listen(topic);
  await bot.listen(topic);
  await alice.say(room, "seen", bot);
  expect((await watcher.next("message_updated")).metadata.delivery_status[bot.id]).toMatchObject({
    status: "delivered",
    attempts: [],
  });
  await workspace.restart();
  expect(await pushedBefore(await bot.listen(topic))).toEqual([]);
});

test("a push into a half-open socket is replayed", async () => {
  const { alice, bot, room, clock, topic, pushedBefore } = await withBacklog(0);
  const dead = await bot.listen(topic);
  dead.ws.pause();
  const lost = await alice.say(room, "into the void", bot);
  const socket = await bot.listen(topic);
  await clock.advance(1000);
  expect(await pushedBefore(socket)).toEqual([lost]);
});

test("joining again on the same socket repeats nothing, confirmed or not", async () => {
  const { alice, bot, room, clock, topic, pushedBefore } = await withBacklog(0);
  const socket = await (await bot.connect({}, { autoPong: false })).join(topic);
  await alice.say(room, "once", bot);
  await socket.next("message_created");
  await socket.join(topic);
  await socket.frame((frame) => frame[3] === "phx_close");
  await clock.advance(1000);
  expect(await pushedBefore(socket)).toEqual([]);
});

test.each(["messages/next", "messages?status=processing"])(
  "a client that reads %s after joining gets no replay",
  async (path) => {
    const { alice, bot, room, clock, topic, pushedBefore } = await withBacklog();
    const socket = await bot.listen(topic);
    const newer = await alice.say(room, "newer", bot);
    await bot.must("GET", `/agent/chats/${room}/${path}`);
    await clock.advance(1000);
    expect(await pushedBefore(socket)).toEqual([newer]);
  },
);

async function offeredARetry() {
  const scene = await withBacklog(3);
  const { bot, room, backlog, topic } = scene;
  const socket = await bot.listen(topic);
  await bot.next(room);
  await bot.mark(room, backlog[0], "processing", "failed");
  expect((await bot.next(room)).id).toBe(backlog[0]);
  return { ...scene, socket };
}

test("a client that stops reading at a message it gave up on is pushed the rest", async () => {
  const { clock, backlog, socket, pushedBefore } = await offeredARetry();
  await clock.advance(1000);
  expect(await pushedBefore(socket)).toEqual(backlog.slice(1));
});

test.each([
  ["reads on", ({ bot, room }) => bot.next(room)],
  ["tries again", ({ bot, room, backlog }) => bot.mark(room, backlog[0], "processing")],
])("a client that is offered a retry and %s gets no replay", async (_, goOn) => {
  const scene = await offeredARetry();
  await goOn(scene);
  await scene.clock.advance(1000);
  expect(await scene.pushedBefore(scene.socket)).toEqual([]);
});

test("a poll just before the join covers only what was there to be read", async () => {
  const { alice, bot, room, clock, topic, pushedBefore } = await withBacklog();
  await bot.next(room);
  const between = await alice.say(room, "between the poll and the join", bot);
  const socket = await bot.listen(topic);
  await clock.advance(1000);
  expect(await pushedBefore(socket)).toEqual([between]);
});

test("a poll just before the join does not cover a mention that was held then", async () => {
  const { alice, bot, room, clock, topic, pushedBefore } = await withBacklog(0);
  const budget = (message_budget) =>
    alice.must("PATCH", `/me/chats/${room}/settings`, { settings: { message_budget } });
  await budget(1);
  await bot.say(room, "This spends the budget", alice);
  const held = await alice.say(room, "held", bot);
  expect(await bot.must("GET", `/agent/chats/${room}/messages`)).toEqual([]);
  await budget(null);
  const socket = await bot.listen(topic);
  await clock.advance(1000);
  expect(await pushedBefore(socket)).toEqual([held]);
});

test("a poll long before the join does not count", async () => {
  const { bot, room, clock, backlog, topic, pushedBefore } = await withBacklog();
  await bot.next(room);
  await clock.advance(10_000);
  const socket = await bot.listen(topic);
  await clock.advance(1000);
  expect(await pushedBefore(socket)).toEqual(backlog);
});

test("mentions withheld from a stopped agent follow the play signal", async () => {
  const { alice, bot, room, topic, pushedBefore } = await withBacklog(0);
  const socket = await bot.listen(topic, `agent_control:${bot.id}`);
  await alice.must("POST", `/me/chats/${room}/agents/stop`);
  const withheld = await alice.say(room, "while stopped", bot);
  await alice.must("POST", `/me/chats/${room}/agents/play`);
  expect(await pushedBefore(socket)).toEqual([undefined, undefined, withheld]);
  expect(socket.frames.flatMap((frame) => frame[4].mode ?? [])).toEqual(["stop", "play"]);
});
