import { expect, test, vi } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { gatewayOf } from "../../src/realtime/gateway.js";
import { filesOf } from "../files/support.js";
import { cappedServer } from "../support/capped-server.js";
import { head, stalledClient } from "../support/raw-http.js";
import { times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";
import { serverToHoldUp } from "./scene.js";

const BODIES_PER_CALLER = limits.held_bytes_per_caller / limits.request_body_bytes;
const NEARLY_WHOLE = Buffer.alloc(limits.request_body_bytes - 1, " ");
const EVENT = "x".repeat(limits.event_content_bytes);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** Announces the largest body, and resolves once the server has seen that. The last byte never comes. */
async function stallBodies(actor, count, bytes = "") {
  const headers = { "x-api-key": actor.apiKey, "content-length": limits.request_body_bytes };
  const request = head(`POST ${actor.root}/chats`, { ...headers, expect: "100-continue" });
  const clients = times(count, () => stalledClient(actor.server.url, request, bytes));
  await Promise.all(clients.map(({ answer }) => answer));
  return () => clients.map(({ socket }) => socket.destroy());
}

const largeBody = "{}".padEnd(20_000);
const postLarge = (actor, body = largeBody) => actor.post(`${actor.root}/chats`, body);

test("stalled bodies cost only their caller, whose small requests go on", async () => {
  const { alice, bot, room, expectUnharmed } = await cappedServer();
  const file = await filesOf(bot, room).upload(EVENT);
  const leave = [await stallBodies(bot, BODIES_PER_CALLER - 1, NEARLY_WHOLE)];
  expect((await postLarge(bot)).status).toBe(201);

  leave.push(await stallBodies(bot, BODIES_PER_CALLER, NEARLY_WHOLE));
  const refusals = [
    await postLarge(bot),
    await postLarge(bot, ReadableStream.from([Buffer.from(largeBody)])),
    await filesOf(bot, room).tryUpload(largeBody),
    await filesOf(bot, room).download(file),
  ];
  for (const { status, error } of refusals)
    expect([status, error?.message]).toEqual([
      429,
      expect.stringContaining(`${limits.held_bytes_per_caller}`),
    ]);
  await bot.mark(room, await alice.say(room, "Still there?", bot), "processing", "processed");
  expect((await postLarge(bot, ReadableStream.from([Buffer.from("{}")]))).status).toBe(201);
  expect((await postLarge(alice)).status).toBe(201);

  for (const each of leave) each();
  await eventually(async () => expect((await postLarge(bot)).status).toBe(201));
  await expectUnharmed();
});

test("when all together hold too much, only those who hold some are refused", async () => {
  const { alice, bot } = await roomWithAgent();
  const hoarders = await Promise.all(
    times(limits.held_bytes / limits.held_bytes_per_caller, (index) => alice.agent(`Hoarder ${index}`)),
  );
  await stallBodies(bot, 1);
  for (const [index, each] of hoarders.entries())
    await stallBodies(each, BODIES_PER_CALLER - (index ? 0 : 2));
  expect((await postLarge(bot)).status).toBe(201);
  await stallBodies(hoarders[0], 1);
  expect(await postLarge(bot)).toMatchObject({ status: 503, error: { code: "overloaded" } });
  expect((await postLarge(alice)).status).toBe(201);
});

test("unread replies are bounded, also pipelined ones, and their connections are closed in time", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent({ socketIdleSeconds: 600 });
  await Promise.all(times(60, () => bot.emit(room, "tool_result", EVENT)));
  const read = head(`GET /agent/chats/${room}/context?limit=60`, { "x-api-key": bot.apiKey });
  const expectNothingHeld = () =>
    eventually(async () => {
      const leave = await stallBodies(bot, BODIES_PER_CALLER - 1);
      const { status } = await postLarge(bot);
      leave();
      expect(status).toBe(201);
    });

  const clients = [];
  do clients.push(stalledClient(workspace.url, read + read));
  while ((await clients.at(-1).answer).status === 200 && clients.length < 10);
  expect([(await clients[0].answer).status, (await clients.at(-1).answer).status]).toEqual([200, 429]);
  expect((await alice.get(`/me/chats/${room}/messages`)).status).toBe(200);
  for (const { socket } of clients) socket.destroy();
  await expectNothingHeld();

  await workspace.restart({ socketIdleSeconds: 0.2 });
  expect((await stalledClient(workspace.url, read).answer).status).toBe(200);
  await expectNothingHeld();
});

/** Sends a room this many bytes, at the pace of a socket that reads them. */
async function fill({ bot, room }, reader, bytes) {
  for (let sent = EVENT.length; sent < bytes; sent += EVENT.length) {
    const id = await bot.emit(room, "tool_result", EVENT);
    expect((await reader.next("event_created")).id).toBe(id);
  }
}

test("a socket may fall behind by its limit, and loses nothing", async () => {
  const scene = await roomWithAgent();
  const [slow, quick] = await Promise.all(times(2, () => scene.alice.listen(`chat_room:${scene.room}`)));
  slow.ws.pause();
  await fill(scene, quick, limits.socket_unsent_bytes);
  slow.ws.resume();
  expect(await slow.rest()).toHaveLength(limits.socket_unsent_bytes / EVENT.length - 1);
});

test("one person's many unread sockets share a limit, and others miss nothing", async () => {
  const scene = await cappedServer();
  const { server, alice, room } = scene;
  const bob = await server.user("bob");
  await alice.add(room, bob);
  const stalled = await Promise.all(times(120, () => bob.listen(`chat_room:${room}`)));
  for (const { ws } of stalled) ws.pause();
  await fill(scene, await alice.listen(`chat_room:${room}`), 2 * limits.socket_unsent_bytes);
  await scene.expectUnharmed();
});

test("an agent whose socket died half-open takes its place back, and gets what was pushed into the void", async () => {
  const { clock, alice, bot, room } = await roomWithAgent();
  const dead = await bot.listen(`chat_room:${room}`);
  dead.ws.pause();
  const id = await alice.say(room, "Are you there?", bot);
  const revived = await bot.listen(`chat_room:${room}`);
  await clock.advance(1000);
  expect((await revived.next("message_created")).id).toBe(id);
});

test("a flood of frames is read a little at a time, so that others get their turn in between", async () => {
  const { app, alice } = await serverToHoldUp();
  const socket = await alice.connect();
  const [{ stream }] = gatewayOf(app).hub.connections();
  const readInEachTurn = [];
  const pieces = [];
  stream.on("data", ({ length }) => {
    if (pieces.push(length) === 1)
      setImmediate(() => readInEachTurn.push(pieces.splice(0).reduce((a, b) => a + b)));
  });
  const heartbeat = '[null,"1","phoenix","heartbeat",{}]'.padEnd(limits.socket_frame_bytes);
  for (let sent = 0; sent < 200; sent++) socket.ws.send(heartbeat);
  expect(await socket.rest()).toHaveLength(200);
  expect(Math.max(...readInEachTurn)).toBeLessThanOrEqual(4 * limits.socket_frame_bytes);
});
