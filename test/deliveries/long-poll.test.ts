import { expect, test, vi } from "vitest";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";

const ANY_ROOM = "/agent/messages/next";

/** Starts a long poll, and resolves once the server has set its timer of `timerMs`. */
async function waitingOn({ bot, clock }, path, timerMs = 60_000) {
  const { after } = Object.getPrototypeOf(clock);
  let reply = Promise.resolve();
  await new Promise((resolve) => {
    vi.spyOn(clock, "after").mockImplementation((ms, task) => {
      if (ms === timerMs) resolve();
      return after.call(clock, ms, task);
    });
    reply = bot.get(`${path}?wait=60`);
  });
  return { reply };
}

test("one queue spans all rooms, oldest first, passing over a room with a turn under way", async () => {
  const { alice, bot, room, clock } = await roomWithAgent();
  const second = await alice.room(bot);
  const first = await alice.say(room, "first", bot);
  const behind = await alice.say(room, "behind it", bot);
  await clock.advance(1);
  const elsewhere = await alice.say(second, "elsewhere", bot);
  expect(await bot.must("GET", ANY_ROOM)).toMatchObject({ id: first, chat_room_id: room });
  await bot.mark(room, first, "processing");
  expect(await bot.must("GET", ANY_ROOM)).toMatchObject({ id: elsewhere, chat_room_id: second });
  await bot.mark(second, elsewhere, "processing");
  expect((await bot.get(ANY_ROOM)).status).toBe(204);
  await bot.mark(room, first, "processed");
  expect((await bot.must("GET", ANY_ROOM)).id).toBe(behind);
});

test("the oldest free mention is found behind long backlogs in busy and archived rooms", async () => {
  const { workspace, alice, bot, room, clock } = await roomWithAgent();
  const [archived, younger, older] = [await alice.room(bot), await alice.room(bot), await alice.room(bot)];
  const engine = await openDirectly(workspace);
  const backlog = times(600, () => ({ sender: alice, mentions: [bot] }));
  const [claimed] = await seedRows(engine, room, backlog);
  await seedRows(engine, archived, backlog);
  await bot.mark(room, claimed, "processing");
  await alice.must("POST", `/me/chats/${archived}/archive`);
  expect((await bot.get(ANY_ROOM)).status).toBe(204);

  await clock.advance(1000);
  const first = await alice.say(older, "first", bot);
  const second = await alice.say(younger, "second", bot);
  await alice.say(older, "third", bot);

  expect((await bot.must("GET", ANY_ROOM)).id).toBe(first);
  await bot.mark(older, first, "processing", "processed");
  expect((await bot.must("GET", ANY_ROOM)).id).toBe(second);
});

test("a turn that has gone silent no longer blocks its room", async () => {
  const { alice, bot, room, clock } = await roomWithAgent();
  const id = await alice.say(room, "first", bot);
  await bot.mark(room, id, "processing");
  await clock.advance(14 * 60_000);
  await bot.emit(room, "thought", "still here");
  await clock.advance(14 * 60_000);
  expect((await bot.get(ANY_ROOM)).status).toBe(204);
  await clock.advance(61_000);
  expect((await bot.must("GET", ANY_ROOM)).id).toBe(id);
});

test.each(["any", "one"])(
  "a poll of %s room waits for a mention, or answers 204 when time is up",
  async (which) => {
    const scene = await roomWithAgent();
    const { alice, bot, room, clock } = scene;
    const path = which === "any" ? ANY_ROOM : `/agent/chats/${room}/messages/next`;
    const empty = await waitingOn(scene, path);
    await clock.advance(60_000);
    expect((await empty.reply).status).toBe(204);

    const { reply } = await waitingOn(scene, path);
    const id = await alice.say(room, "at last", bot);
    expect((await reply).data.id).toBe(id);
    expect((await bot.get(`${path}?wait=301`)).error.message).toContain("limit of 300 seconds");
  },
);

test("a poll ends when a retry falls due", async () => {
  const scene = await roomWithAgent();
  const { alice, bot, room, clock } = scene;
  const id = await alice.say(room, "bad", bot);
  await bot.mark(room, id, "processing", "failed");
  await bot.next(room);
  const { reply } = await waitingOn(scene, ANY_ROOM, 5000);
  await clock.advance(5000);
  expect((await reply).data.id).toBe(id);
});

test("a poll ends at once with the loss of access, and with a shutdown", async () => {
  const scene = await roomWithAgent();
  const { workspace, alice, bot, room } = scene;
  const inRoom = await waitingOn(scene, `/agent/chats/${room}/messages/next`);
  await alice.remove(room, bot);
  expect((await inRoom.reply).status).toBe(404);

  const beforeRestart = await waitingOn(scene, ANY_ROOM);
  await workspace.restart();
  expect((await beforeRestart.reply).status).toBe(204);

  const anywhere = await waitingOn(scene, ANY_ROOM);
  await alice.must("DELETE", `/me/agents/${bot.id}`);
  expect((await anywhere.reply).status).toBe(401);
});
