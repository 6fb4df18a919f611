import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { HOUR, MINUTE, park, SECOND, team } from "./scene.js";

test("a failure that is not tried again in five minutes is listed with its errors, until it is", async () => {
  const { workspace, alice, bot, room, inboxAfter } = await team();
  const id = await alice.say(room, "Build it", bot);
  await bot.mark(room, id, "processing", "failed");
  expect(await inboxAfter(4 * MINUTE)).toEqual([]);
  await bot.mark(room, id, "processing");
  await bot.must("POST", `/agent/chats/${room}/messages/${id}/failed`, { error: "Out of credit" });
  expect(await inboxAfter(299 * SECOND)).toEqual([]);
  await workspace.restart();
  expect(await inboxAfter(SECOND)).toMatchObject([
    {
      kind: "failed",
      message_id: id,
      parked: false,
      attempt_count: 2,
      errors: ["It broke", "Out of credit"],
    },
  ]);
  await bot.mark(room, id, "processing", "processed");
  expect(await inboxAfter(SECOND)).toEqual([]);
});

test("a parked message is listed at once, and leaves when a person skips it", async () => {
  const { clock, alice, bot, room, inboxAfter, statusOf } = await team();
  const id = await alice.say(room, "Build it", bot);
  await bot.mark(room, id, "processing", "failed");
  await bot.next(room);
  // Each attempt begins just before its offer, so that the message is never five minutes without one.
  for (let offer = 2; offer <= 10; offer++) {
    await bot.mark(room, id, "processing");
    await clock.advance(MINUTE);
    await bot.mark(room, id, "failed");
    await clock.advance(15 * MINUTE);
    await bot.next(room);
  }
  expect(await inboxAfter(SECOND)).toMatchObject([{ kind: "failed", parked: true, attempt_count: 10 }]);
  expect(await statusOf(bot)).toMatchObject({ state: "parked", queue: { parked: 1, failed: 0 } });

  await bot.mark(room, id, "processing");
  expect(await inboxAfter(SECOND)).toEqual([]);
  await bot.mark(room, id, "failed");
  expect(await inboxAfter(SECOND)).toMatchObject([{ parked: true }]);
  await alice.must("POST", `/me/chats/${room}/messages/${id}/deliveries/${bot.id}/skip`);
  expect(await inboxAfter(SECOND)).toEqual([]);
});

test("a parked message leaves the inbox with its deletion", async () => {
  const { clock, alice, bot, room, inboxAfter } = await team();
  const id = await alice.say(room, "Build it", bot);
  await park(bot, room, id, clock);
  expect(await inboxAfter(HOUR)).toMatchObject([{ parked: true, errors: ["It broke"] }]);
  await alice.must("DELETE", `/me/chats/${room}/messages/${id}`);
  expect(await inboxAfter(SECOND)).toEqual([]);
});

test("fresh failures do not hide overdue ones, of which the newest are listed", async () => {
  const { clock, alice, bot, room, inboxAfter } = await team();
  async function failMany() {
    const ids = [];
    while (ids.length <= limits.failures_per_agent) {
      ids.push(await alice.say(room, "Build it", bot));
      await bot.mark(room, ids.at(-1), "processing", "failed");
    }
    return ids;
  }
  const older = await failMany();
  await clock.advance(4 * MINUTE);
  const newer = await failMany();
  const listedAfter = async (ms) => (await inboxAfter(ms)).map(({ message_id }) => message_id).sort();
  expect(await listedAfter(2 * MINUTE)).toEqual(older.slice(1));
  expect(await listedAfter(3 * MINUTE)).toEqual(newer.slice(1));
});

test.each([
  ["crashes on it and restarts", ["processing"]],
  ["retries it unasked", ["processing", "failed"]],
])("a message is listed once if its agent %s again and again, until it finishes", async (_, marks) => {
  const { clock, alice, bot, room, inboxAfter } = await team();
  const id = await alice.say(room, "Build it", bot);
  for (let attempt = 1; attempt < 10; attempt++) {
    await bot.mark(room, id, ...marks);
    await clock.advance(MINUTE);
  }
  expect(await inboxAfter(SECOND)).toEqual([]);
  await bot.mark(room, id, ...marks);
  const listed = await inboxAfter(2 * MINUTE);
  expect(listed).toMatchObject([
    { kind: "failed", message_id: id, parked: false, text: expect.stringContaining("10 times") },
  ]);
  await bot.mark(room, id, "processing");
  expect(await inboxAfter(SECOND)).toMatchObject([{ id: listed[0].id, attempt_count: 11 }]);
  await bot.mark(room, id, "processed");
  expect(await inboxAfter(SECOND)).toEqual([]);
});
