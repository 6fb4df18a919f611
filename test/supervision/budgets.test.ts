import { expect, test } from "vitest";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { HOUR, inboxOf, isHeld, MINUTE, passRound, queueOf, SECOND, team } from "./scene.js";

const report = (agent, room, band_usage) => agent.emit(room, "task", "Usage", { band_usage });

test("tokens are summed for each agent and room, and not reported is not zero", async () => {
  const { workspace, alice, bot, coder, room, status, statusOf } = await team();
  expect((await status()).usage).toBeNull();
  const other = await alice.room(bot);
  await Promise.all([
    ...times(5, () => report(bot, room, { input_tokens: 100, output_tokens: 20, cache_read_tokens: 7 })),
    report(bot, other, { output_tokens: 1, cache_write_tokens: 3 }),
    ...[null, "many", [], { input_tokens: -5 }, { input_tokens: "9" }, { input_tokens: 1e300 }].map((junk) =>
      report(coder, room, junk),
    ),
  ]);
  await workspace.restart();
  const usage = {
    input_tokens: 500,
    output_tokens: 100,
    cache_read_tokens: 35,
    cache_write_tokens: 0,
    total_tokens: 600,
  };
  expect(await status()).toMatchObject({ usage, agents: [{ usage }, { usage: null }] });
  expect((await alice.get(`/me/agents/${bot.id}/status`)).body.metadata.usage).toMatchObject({
    total_tokens: 601,
    cache_write_tokens: 3,
  });
  await report(coder, room, { input_tokens: 0 });
  expect((await statusOf(coder)).usage.total_tokens).toBe(0);
});

test("a retried report counts once, and totals pass 32 bits", async () => {
  const { bot, room, status } = await team();
  const event = { message_type: "task", content: "Usage", metadata: { band_usage: { input_tokens: 1e9 } } };
  for (const key of ["a", "a", "b", "c"]) {
    await bot.must("POST", `/agent/chats/${room}/events`, { event }, { "idempotency-key": key });
  }
  expect((await status()).usage.total_tokens).toBe(3e9);
});

test("a spent token budget holds every wake-up, a person's too, until it is raised", async () => {
  const { workspace, alice, bot, coder, room, configure, status, systemEvents, inboxAfter } = await team();
  await configure({ token_budget: 1000 });
  await report(bot, room, { input_tokens: 999 });
  expect(await inboxOf(alice)).toEqual([]);
  await report(coder, room, { output_tokens: 1 });
  await workspace.restart();
  const held = [await bot.say(room, "Write the tests", coder), await alice.say(room, "Go on", coder)];
  await bot.say(room, "Reports to people still arrive", alice);
  expect(await coder.next(room)).toBeUndefined();
  expect(await inboxAfter(HOUR)).toMatchObject([{ kind: "budget", unit: "tokens", limit: 1000 }]);
  expect(await status()).toMatchObject({ budget_spent: "tokens", agents: [{}, { state: "held_by_budget" }] });
  expect((await alice.post(`/me/chats/${room}/release`)).error.code).toBe("budget_spent");

  const socket = await coder.listen(`chat_room:${room}`);
  await configure({ token_budget: 2000 });
  for (const id of held) expect((await socket.next("message_created")).id).toBe(id);
  expect(await inboxOf(alice)).toEqual([]);
  expect((await systemEvents()).map(({ metadata }) => metadata.action)).toEqual([
    "settings_changed",
    "budget_spent",
    "settings_changed",
    "budget_renewed",
  ]);
});

test("a message budget lets exactly that many through, even when they are sent together", async () => {
  const { alice, bot, coder, room, configure, status } = await team();
  await configure({ message_budget: 5 });
  await alice.say(room, "A person's messages are free", bot);
  const replies = await Promise.all(times(12, (index) => passRound(room, [bot, coder], [`Job ${index}`])));
  expect(replies.flat().filter(isHeld)).toHaveLength(7);
  expect(await queueOf(coder, room)).toHaveLength(5);
  expect(await inboxOf(alice)).toMatchObject([{ kind: "budget", unit: "messages", limit: 5 }]);
  expect((await status()).agent_messages).toBe(12);
});

test("removing a budget releases a long hold whole, and the queue's totals stay right", async () => {
  const { workspace, clock, alice, bot, coder, room, configure } = await team();
  await configure({ message_budget: 1 });
  await bot.say(room, "That was it");
  await Promise.all(times(120, (index) => alice.say(room, `Job ${index}`, coder)));
  // Enough history for the held messages to be counted in the room's stored totals.
  await seedRows(
    await openDirectly(workspace),
    room,
    times(3000, () => ({ sender: alice })),
  );
  await alice.say(room, "Later");
  await clock.advance(MINUTE);
  const total = async () =>
    (await coder.get(`/agent/chats/${room}/messages?page=1`)).body.metadata.total_count;
  expect(await total()).toBe(0);
  await configure({ message_budget: null });
  await clock.advance(SECOND);
  expect(await total()).toBe(120);
});
