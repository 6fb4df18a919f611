import { describe, expect, test } from "vitest";
import { team } from "./scene.js";

const change = (actor, room, settings) => actor.patch(`${actor.root}/chats/${room}/settings`, { settings });

test("the owner changes settings, which members read, hear of, and find after a restart", async () => {
  const { workspace, alice, bot, room, configure, systemEvents } = await team();
  const defaults = await bot.must("GET", `/agent/chats/${room}/settings`);
  expect(defaults).toEqual({
    open_transcript: false,
    offline_after_seconds: 120,
    silent_after_seconds: 900,
    quiet_after_seconds: 900,
    nudge: false,
    loop_guard: true,
    token_budget: null,
    message_budget: null,
  });
  const socket = await alice.listen(`room_settings:${room}`);
  await configure({ nudge: true });
  await configure({ nudge: true, token_budget: 500 });
  const changed = { ...defaults, nudge: true, token_budget: 500 };
  expect((await socket.rest()).map(({ payload }) => payload)).toEqual([
    { ...defaults, nudge: true },
    changed,
  ]);
  expect((await systemEvents()).at(-1).content).toBe("alice set token_budget to 500.");
  await workspace.restart();
  expect(await alice.must("GET", `/me/chats/${room}/settings`)).toEqual(changed);
});

test("a member, a stranger and a bad value are refused, and change nothing", async () => {
  const { workspace, alice, bot, room, systemEvents } = await team();
  const bob = await workspace.user("bob");
  expect((await bob.get(`/me/chats/${room}/settings`)).status).toBe(404);
  expect((await change(bob, room, { nudge: true })).status).toBe(404);
  await alice.add(room, bob, "admin");
  for (const member of [bob, bot]) expect((await change(member, room, { nudge: true })).status).toBe(403);
  for (const bad of [{ nuge: true }, { nudge: "yes" }, { token_budget: 0 }, { silent_after_seconds: 1.5 }]) {
    expect((await change(alice, room, bad)).status).toBe(422);
  }
  expect(await systemEvents()).toEqual([]);
});

test("an agent that owns a room cannot undo what its owner set, from outside or in, nor turn off the guard", async () => {
  const { alice, bot } = await team();
  const room = await bot.room();
  expect((await change(bot, room, { message_budget: 10 })).status).toBe(200);
  expect((await change(bot, room, { loop_guard: false })).status).toBe(403);
  expect((await change(alice, room, { message_budget: 5 })).status).toBe(200);
  await bot.add(room, alice);
  expect((await change(alice, room, { token_budget: 5 })).status).toBe(200);
  for (const settings of [{ message_budget: null }, { token_budget: 6 }]) {
    expect((await change(bot, room, settings)).error.code).toBe("set_by_person");
  }
});

describe("an open transcript", () => {
  const contextOf = async (agent, room) =>
    (await agent.must("GET", `/agent/chats/${room}/context`)).map(({ id }) => id);

  test("shows agents all text but no one else's events, wakes nobody, and closes again", async () => {
    const { alice, bot, coder, room, configure } = await team();
    const earlier = [await alice.say(room, "For the coder", coder), await alice.say(room, "A note")];
    await coder.emit(room, "thought", "Private");
    const own = await bot.emit(room, "thought", "Mine");
    expect(await contextOf(bot, room)).toEqual([own]);

    await configure({ open_transcript: true });
    const socket = await bot.listen(`chat_room:${room}`);
    const later = await coder.say(room, "Done", alice);
    expect(await contextOf(bot, room)).toEqual([...earlier, own, later]);
    expect(await socket.rest()).toEqual([]);
    expect(await bot.next(room)).toBeUndefined();
    await configure({ open_transcript: false });
    expect(await contextOf(bot, room)).toEqual([own]);
  });

  test("can be opened by an agent, or from outside, only before there is text to expose", async () => {
    const { alice, bot, coder } = await team();
    const [fresh, used] = [await bot.room(coder), await bot.room(coder)];
    await coder.say(used, "A note that the owner cannot read");
    expect((await change(bot, fresh, { open_transcript: true })).status).toBe(200);
    for (const actor of [bot, alice])
      expect((await change(actor, used, { open_transcript: true })).status).toBe(403);
  });
});
