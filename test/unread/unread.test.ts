import { expect, test } from "vitest";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";

async function countsOf(person, room) {
  const entry = (await person.must("GET", "/me/unread")).find(({ chat_room_id }) => chat_room_id === room);
  return entry && [entry.unread_count, entry.mention_count];
}

const read = (person, room, message_id?) => person.put(`/me/chats/${room}/read`, { message_id });

test("text from others is unread, with mentions counted apart; events and one's own text are not", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const quiet = await alice.room();
  await bot.say(room, "A note");
  await bot.say(room, "For you", alice);
  await bot.emit(room, "thought", "Hmm");
  await alice.say(room, "Mine", bot);
  expect(await countsOf(alice, room)).toEqual([2, 1]);
  expect(await alice.must("GET", "/me/unread")).toContainEqual(
    expect.objectContaining({ chat_room_id: quiet, unread_count: 0, last_message_at: null }),
  );
});

test("the marker moves to a message or to the end, and never back", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const [first, second] = [await bot.say(room, "One", alice), await bot.say(room, "Two", alice)];
  await bot.say(room, "Three");
  const { inserted_at } = await alice.must("GET", `/me/chats/${room}/messages/${second}`);
  expect((await read(alice, room, second)).data).toMatchObject({ unread_count: 1, read_at: inserted_at });
  expect((await read(alice, room, first)).data).toMatchObject({ unread_count: 1, mention_count: 0 });
  expect(await countsOf(alice, room)).toEqual([1, 0]);
  expect((await alice.put(`/me/chats/${room}/read`)).data.unread_count).toBe(0);
});

test("a marker is one person's, in a room of theirs, and starts where they joined", async () => {
  const { workspace, clock, alice, bot, room } = await roomWithAgent();
  const bob = await workspace.user("bob");
  await bot.say(room, "Before");
  expect((await read(bob, room)).status).toBe(404);
  expect((await read(alice, room, await alice.say(await alice.room(), "Elsewhere"))).status).toBe(404);
  await clock.advance(1000);
  await alice.add(room, bob);
  await bot.say(room, "After");
  await read(alice, room);
  expect(await countsOf(bob, room)).toEqual([1, 0]);
  await alice.remove(room, bob);
  expect(await countsOf(bob, room)).toBeUndefined();
});

test("counts stop at 100, and a mention is found under any number of later rows", async () => {
  const { workspace, clock, alice, bot, room } = await roomWithAgent();
  const store = await openDirectly(workspace);
  const events = times(900, () => ({ sender: bot, type: "tool_call" }));
  const mention = { sender: bot, mentions: [alice] };
  const ids = await seedRows(store, room, [
    mention,
    mention,
    { sender: alice },
    ...events,
    mention,
    ...events,
  ]);
  await clock.advance(5000);
  expect(await countsOf(alice, room)).toEqual([3, 3]);
  await read(alice, room, ids[0]);
  expect(await countsOf(alice, room)).toEqual([2, 2]);
  await seedRows(
    store,
    room,
    times(150, () => ({ sender: bot })),
  );
  expect(await countsOf(alice, room)).toEqual([100, 2]);
});

test("the topic follows sends, deletions, reads and membership without a join of any room", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  const socket = await bob.listen(`user_unread:${bob.id}`);
  const reaches = (id, count) =>
    socket.next("unread_changed", (entry) => entry.chat_room_id === id && entry.unread_count === count);

  const id = await bot.say(room, "Hello", bob);
  expect(await reaches(room, 1)).toEqual((await bob.must("GET", "/me/unread"))[0]);
  await alice.must("DELETE", `/me/chats/${room}/messages/${id}`);
  await reaches(room, 0);
  await Promise.all(times(20, (index) => alice.say(room, `Note ${index}`)));
  await reaches(room, 20);
  await read(bob, room);
  await reaches(room, 0);
  expect(socket.frames.length).toBeLessThan(15);

  await alice.remove(room, bob);
  await socket.rest();
  await bot.say(room, "Secret");
  const later = await alice.room(bob);
  await alice.say(later, "Welcome");
  await reaches(later, 1);
  expect((await socket.rest()).filter(({ payload }) => payload.chat_room_id === room)).toEqual([]);
});

test("only its person can join the topic", async () => {
  const { workspace, alice, bot } = await roomWithAgent();
  for (const other of [bot, await workspace.user("bob")]) {
    expect((await (await other.connect()).tryJoin(`user_unread:${alice.id}`)).status).toBe("error");
  }
});
