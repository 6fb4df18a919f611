import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

const inbox = (agent) => agent.listen(`agent_inbox:${agent.id}`);

async function take(socket, count) {
  const messages = [];
  while (messages.length < count) messages.push(await socket.next("message_created"));
  return messages;
}

const takeIds = async (socket, count) => (await take(socket, count)).map(({ id }) => id);

test("one join gives every unfinished mention from every room, oldest first, then live ones", async () => {
  const { alice, bot, room, clock } = await roomWithAgent();
  const [second, left] = [await alice.room(bot), await alice.room(bot)];
  const send = async (to, ...marks) => {
    await clock.advance(1);
    const id = await alice.say(to, "work", bot);
    await bot.mark(to, id, ...marks);
    return { id, chat_room_id: to };
  };
  const unfinished = [
    await send(second),
    await send(room, "processing"),
    await send(second, "processing", "failed"),
    await send(room),
  ];
  await send(room, "processing", "processed");
  await send(left);
  await alice.remove(left, bot);

  const socket = await inbox(bot);
  expect(await take(socket, 4)).toMatchObject(unfinished);
  const live = await send(await alice.room(bot));
  expect(await socket.next("message_created")).toMatchObject(live);
  expect(await socket.rest()).toEqual([]);
});

test("mentions sent during the catch-up arrive once each, in each room's order", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const rooms = [room, await alice.room(bot), await alice.room(bot)];
  const fill = async (to, count, sent = []) => {
    while (sent.length < count) sent.push(await alice.say(to, "work", bot));
    return sent;
  };
  const sent = await Promise.all(rooms.map((to) => fill(to, 60)));
  const [socket] = await Promise.all([inbox(bot), ...rooms.map((to, index) => fill(to, 100, sent[index]))]);
  const got = await take(socket, 300);
  expect(
    rooms.map((to) => got.filter(({ chat_room_id }) => chat_room_id === to).map(({ id }) => id)),
  ).toEqual(sent);
  expect(await socket.rest()).toEqual([]);
});

test("a backlog far larger than the socket's limit waits for a slow reader", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const text = "語".repeat(99_000);
  const sent = [];
  while (sent.length < 80) sent.push(await alice.say(room, text, bot));
  const socket = await inbox(bot);
  socket.ws.pause();
  for (let n = 0; n < 20; n++) await alice.get("/me/profile");
  socket.ws.resume();
  expect(await takeIds(socket, 80)).toEqual(sent);
});

test("a failed mention comes again at once, then as each back-off ends", async () => {
  const { alice, bot, room, clock } = await roomWithAgent();
  const socket = await inbox(bot);
  const id = await alice.say(room, "bad", bot);
  await socket.next("message_created");
  await bot.mark(room, id, "processing", "failed");
  expect((await socket.next("message_created")).metadata.delivery_status[bot.id].status).toBe("failed");
  await bot.mark(room, id, "processing", "failed");
  await clock.advance(4999);
  expect(await socket.rest()).toEqual([]);
  await clock.advance(1);
  expect(await takeIds(socket, 1)).toEqual([id]);

  await bot.mark(room, id, "processing", "failed");
  await socket.close();
  await clock.advance(10_000);
  expect(await takeIds(await inbox(bot), 1)).toEqual([id]);
});

test("a stopped room is silent, and after play its unfinished mentions come again", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const second = await alice.room(bot);
  const socket = await inbox(bot);
  const halfDone = await alice.say(room, "half done", bot);
  await bot.mark(room, halfDone, "processing");
  await alice.must("POST", `/me/chats/${room}/agents/stop`);
  const withheld = await alice.say(room, "while stopped", bot);
  const elsewhere = await alice.say(second, "elsewhere", bot);
  expect(await takeIds(socket, 2)).toEqual([halfDone, elsewhere]);
  await alice.must("POST", `/me/chats/${room}/agents/play`);
  expect(await takeIds(socket, 2)).toEqual([halfDone, withheld]);
  expect(await socket.rest()).toEqual([]);
});
