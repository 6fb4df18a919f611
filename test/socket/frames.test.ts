import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { expect, test } from "vitest";
import { openDirectly } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";

const ok = { status: "ok", response: {} };
const refused = (reason) => ({ status: "error", response: { reason } });

async function connected() {
  const scene = await roomWithAgent();
  const socket = await scene.bot.connect();
  const exchange = (frame) => {
    socket.send(frame);
    return socket.frame(() => true);
  };
  return { ...scene, socket, exchange, topic: `chat_room:${scene.room}` };
}

test("a heartbeat and a WebSocket ping are answered", async () => {
  const { socket, exchange } = await connected();
  expect(await exchange([null, "7", "phoenix", "heartbeat", {}])).toEqual([
    null,
    "7",
    "phoenix",
    "phx_reply",
    ok,
  ]);
  socket.ws.ping("there?");
  expect(String(await once(socket.ws, "pong"))).toBe("there?");
});

test("refs are echoed as they came, and pushes carry the join_ref", async () => {
  const { alice, bot, room, socket, exchange, topic } = await connected();
  expect(await exchange([5, 'a"b', topic, "phx_join", null])).toEqual([5, 'a"b', topic, "phx_reply", ok]);
  await alice.say(room, "hello", bot);
  expect(await socket.frame(() => true)).toEqual([5, null, topic, "message_created", expect.any(Object)]);
});

test("one join_ref can serve several topics", async () => {
  const { alice, bot, room, socket, topic } = await connected();
  await socket.call("1", topic, "phx_join");
  await socket.call("1", `agent_rooms:${bot.id}`, "phx_join");
  await alice.say(room, "hello", bot);
  await alice.room(bot);
  await socket.next("message_created");
  await socket.next("room_added");
  expect(socket.frames.map(([joinRef]) => joinRef)).toEqual(["1", "1", "1", "1"]);
});

test("an unknown, malformed or foreign id is unauthorized, and an unknown family is unmatched", async () => {
  const { alice, socket } = await connected();
  for (const topic of [
    `chat_room:${randomUUID()}`,
    "chat_room:",
    "chat_room:x\0y",
    `user_rooms:${alice.id}`,
    `agent_rooms:${alice.id}`,
  ]) {
    expect(await socket.tryJoin(topic)).toEqual(refused("unauthorized"));
  }
  for (const topic of ["lobby:1", "chat_room", "phoenix", "constructor:1", ""]) {
    expect(await socket.tryJoin(topic)).toEqual(refused("unmatched topic"));
  }
});

test("a second join closes the first, and nothing arrives twice", async () => {
  const { alice, bot, room, socket, exchange, topic } = await connected();
  await exchange(["1", "1", topic, "phx_join", {}]);
  expect(await exchange(["2", "2", topic, "phx_join", {}])).toEqual(["1", "1", topic, "phx_close", {}]);
  expect(await socket.frame(() => true)).toEqual(["2", "2", topic, "phx_reply", ok]);
  await alice.say(room, "hello", bot);
  expect((await socket.frame(() => true))[0]).toBe("2");
  expect(await socket.rest()).toEqual([]);
});

test("a leave is answered, then closed, and ends the pushes", async () => {
  const { alice, bot, room, socket, exchange, topic } = await connected();
  await exchange(["1", "1", topic, "phx_join", {}]);
  expect(await exchange(["1", "2", topic, "phx_leave", {}])).toEqual(["1", "2", topic, "phx_reply", ok]);
  expect(await socket.frame(() => true)).toEqual(["1", "1", topic, "phx_close", {}]);
  expect(await exchange(["1", "3", topic, "phx_leave", {}])).toEqual(["1", "3", topic, "phx_reply", ok]);
  await alice.say(room, "hello", bot);
  expect(await socket.rest()).toEqual([]);
});

test("frames sent together are answered in order", async () => {
  const { socket, topic } = await connected();
  const refs = Array.from({ length: 400 }, (_, index) => String(index));
  for (const ref of refs) socket.send(["1", ref, topic, ref % 2 ? "phx_leave" : "phx_join", {}]);
  await socket.frame((frame) => frame[1] === "399");
  expect(socket.frames.filter((frame) => frame[3] === "phx_reply").map(([, ref]) => ref)).toEqual(refs);
});

test("channels are read-only, and a frame with a stale join_ref is ignored", async () => {
  const { socket, topic } = await connected();
  expect(await socket.call("1", topic, "shout")).toEqual(refused("unmatched topic"));
  await socket.call("1", topic, "phx_join");
  socket.send(["0", "stale", topic, "phx_leave", {}]);
  expect(await socket.call("1", topic, "shout")).toEqual(refused("unsupported event"));
  expect(await socket.call(null, topic, "shout")).toEqual(refused("unsupported event"));
  expect(await socket.rest()).toEqual([]);
});

test("a malformed or oversized frame ends only its own socket", async () => {
  const { alice, bot, room, socket, topic } = await connected();
  await socket.join(topic);
  const cases = [
    ["not json", 1011],
    ['{"topic":"phoenix","event":"heartbeat"}', 1011],
    ['[null,"1","phoenix","heartbeat"]', 1011],
    ['[null,"1",7,"heartbeat",{}]', 1011],
    [`[${"[".repeat(20_000)}${"]".repeat(20_000)},"1","phoenix","heartbeat",{}]`, 1011],
    [Buffer.from('[null,"1","phoenix","heartbeat",{}]'), 1011],
    [JSON.stringify([null, "1", "phoenix", "heartbeat", { pad: "x".repeat(65_536) }]), 1009],
  ];
  for (const [frame, code] of cases) {
    const other = await alice.connect();
    other.ws.send(frame);
    expect(await other.closed).toBe(code);
  }
  const id = await alice.say(room, "still there?", bot);
  expect((await socket.next("message_created")).id).toBe(id);
});

test("a join that the store cannot check closes the socket, so that the client comes back", async () => {
  const { workspace, bot, room } = await roomWithAgent();
  const socket = await bot.connect();
  const store = await openDirectly(workspace);
  const rename = (from, to) =>
    store.transact("exclusive", (tx) => tx.execute(`alter table ${from} rename to ${to}`).then(() => []));
  await rename("deliveries", "mislaid");

  socket.send(["1", "1", `chat_room:${room}`, "phx_join", {}]);

  expect(await socket.closed).toBe(1012);
  await rename("mislaid", "deliveries");
});
