import { expect, test } from "vitest";
import { openDirectly, times } from "../support/seed.js";
import { ask, HOUR, MINUTE, SECOND, team } from "./scene.js";

async function storedRooms(workspace) {
  const { reader } = await openDirectly(workspace);
  return () => reader.db.selectFrom("rooms").select(["id", "guard", "review_at"]).orderBy("id").execute();
}

test("a room is booked for review only while time alone can change something", async () => {
  const { workspace, clock, alice, bot, coder, room } = await team();
  const rooms = await storedRooms(workspace);
  const booked = async () =>
    (await rooms()).filter(({ review_at }) => review_at !== null).map(({ id }) => id);
  const [finished, asking, stalled] = await Promise.all(times(3, () => alice.room(bot, coder)));
  await coder.mark(finished, await alice.say(finished, "Build it", coder), "processing", "processed");
  await ask(coder, asking, "Which region?");
  await alice.say(stalled, "Build it", coder);
  await bot.mark(room, await alice.say(room, "Build it", bot), "processing");

  await clock.advance(2 * MINUTE);
  expect(await booked()).toEqual([room]);
  await clock.advance(HOUR);
  expect(await booked()).toEqual([]);
});

test("traffic does not move a booked review, and leaves a guard of under 200 bytes", async () => {
  const { workspace, clock, bot, coder, room } = await team();
  const rooms = await storedRooms(workspace);
  const [before] = await rooms();
  await clock.advance(SECOND);
  await Promise.all(times(30, (index) => bot.say(room, `Port module ${index}`, coder)));
  const [after] = await rooms();
  expect(after.review_at).toBe(before.review_at);
  expect(after.guard.length).toBeLessThan(200);
});

test("a mention that is sent while its room is under review is not overlooked", async () => {
  const { clock, alice, bot, inboxAfter } = await team();
  const rooms = await Promise.all(times(20, () => alice.room(bot)));
  const sent = rooms.map((room) => alice.say(room, "Build it", bot));
  await Promise.race(sent);
  await Promise.all([clock.advance(2 * MINUTE), ...sent]);
  expect((await inboxAfter(2 * MINUTE)).map(({ chat_room_id }) => chat_room_id).sort()).toEqual(rooms.sort());
});
