import { expect, test } from "vitest";
import { ask, MINUTE, reached, SECOND, team } from "./scene.js";

test("an agent's state follows it through a turn, and says who waits for it", async () => {
  const { clock, alice, bot, coder, room, statusOf } = await team();
  const expectState = async (state, more = {}) =>
    expect(await statusOf(bot)).toMatchObject({ state, ...more });
  await expectState("offline", {
    connected: false,
    waiting: null,
    text: "Bot is offline, with nothing waiting.",
  });
  const watcher = await alice.listen(`chat_room:${room}`);
  const socket = await bot.connect();
  await expectState("idle", { connected: true });

  const id = await coder.say(room, "Review the branch", bot);
  await expectState("queued", {
    waiting: { message_id: id, sender: { id: coder.id } },
    queue: { waiting: 1 },
  });
  await clock.advance(11 * SECOND);
  await expectState("not_listening", { text: expect.stringContaining("a message from Coder is waiting") });
  await socket.join(`chat_room:${room}`);
  await clock.advance(SECOND);
  await reached(watcher, id);
  await expectState("queued");
  await bot.mark(room, id, "processing");
  await expectState("working", { queue: { waiting: 0, processing: 1 } });
  await clock.advance(15 * MINUTE);
  await expectState("silent");
  await bot.mark(room, id, "failed");
  await bot.next(room);
  await expectState("backing_off", { queue: { failed: 1 } });
  expect(Date.parse((await statusOf(bot)).retry_at)).toBe(clock.now() + 5 * SECOND);
  await bot.mark(room, id, "processing", "processed");
  await ask(bot, room, "Merge it?");
  await expectState("awaiting_answer", { waiting: null });
  await alice.must("POST", `/me/chats/${room}/agents/stop`);
  await expectState("stopped");
  await alice.must("POST", `/me/chats/${room}/participants/${bot.id}/block`);
  await expectState("blocked");
});

test("an owner sees their agent in each of its rooms, a page at a time, and nobody else does", async () => {
  const { workspace, alice, bot, coder, room } = await team();
  const unattended = await coder.room(bot);
  await bot.mark(unattended, await coder.say(unattended, "Review the branch", bot), "processing");
  const { data, body } = await alice.get(`/me/agents/${bot.id}/status?limit=1`);
  expect(data).toMatchObject([{ chat_room_id: unattended, state: "working" }]);
  expect(body.metadata).toMatchObject({ connected: false, usage: null });
  const rest = await alice.must("GET", `/me/agents/${bot.id}/status?cursor=${body.metadata.next_cursor}`);
  expect(rest).toMatchObject([{ chat_room_id: room, state: "offline" }]);

  const bob = await workspace.user("bob");
  expect((await bob.get(`/me/agents/${bot.id}/status`)).status).toBe(404);
  expect((await bob.get(`/me/chats/${room}/status`)).status).toBe(404);
});

test("a blocked agent shows its owner the room's title only while the owner is in the room", async () => {
  const { workspace, alice, room } = await team();
  const bob = await workspace.user("bob");
  const helper = await bob.agent("Helper");
  await alice.add(room, bob);
  await bob.add(room, helper);
  await alice.must("POST", `/me/chats/${room}/participants/${helper.id}/block`);
  await alice.must("PATCH", `/me/chats/${room}`, { chat: { title: "The merger" } });
  const statuses = () => bob.must("GET", `/me/agents/${helper.id}/status`);
  expect(await statuses()).toMatchObject([{ state: "blocked", room_title: "The merger" }]);
  await alice.remove(room, bob);
  expect(await statuses()).toMatchObject([
    { state: "blocked", room_title: expect.not.stringContaining("merger") },
  ]);
});
