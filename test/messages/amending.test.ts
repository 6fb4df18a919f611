import { expect, test } from "vitest";
import { MINUTE } from "../../src/core/clock.js";
import { roomWithAgent } from "../support/workspace.js";

async function scene() {
  const base = await roomWithAgent();
  const { workspace, alice, room } = base;
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  const edit = (by, id, content) => by.patch(`/me/chats/${room}/messages/${id}`, { message: { content } });
  const erase = async (by, id) => (await by.delete(`/me/chats/${room}/messages/${id}`)).status;
  return { ...base, bob, edit, erase };
}

test("an edit changes the text that an agent will read, keeps the mentions, and wakes nobody", async () => {
  const { alice, bot, room, edit } = await scene();
  const other = await alice.agent("Other");
  await alice.add(room, other);
  const [done, waiting] = [await alice.say(room, "First", bot), await alice.say(room, "Second", bot)];
  await bot.mark(room, done, "processing", "processed");
  await edit(alice, done, "First, edited");
  const { data } = await edit(alice, waiting, "Ask @alice/other, @alice/bot");
  expect(data.content).toBe(`Ask @alice/other, @[[${bot.id}]]`);
  expect(Date.parse(data.updated_at)).toBeGreaterThan(Date.parse(data.inserted_at));
  expect(await bot.must("GET", `/agent/chats/${room}/messages`)).toMatchObject([
    { id: waiting, content: data.content },
  ]);
  expect(await other.next(room)).toBeUndefined();
});

test("only the sender edits, only text, and never to nothing", async () => {
  const { alice, bob, bot, room, edit } = await scene();
  const id = await bob.say(room, "Mine", bot);
  const elsewhere = await alice.say(await alice.room(), "In another room");
  const refusals = [
    await edit(alice, id, "The owner's"),
    await edit(bob, id, " "),
    await edit(bob, await bob.emit(room, "thought", "An event"), "Text"),
    await edit(alice, elsewhere, "Moved"),
    await edit(alice, "nonsense", "Text"),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([403, 422, 422, 404, 404]);
  expect((await bot.next(room)).content).toBe(`@[[${bot.id}]] Mine`);
});

test("the sender, an admin or an owner deletes", async () => {
  const { alice, bob, bot, room, erase } = await scene();
  const [own, agents, event] = [
    await bob.say(room, "Mine"),
    await bot.say(room, "Hello", alice),
    await bot.emit(room, "thought", "Hm"),
  ];
  expect([await erase(bob, own), await erase(bob, own), await erase(bob, agents)]).toEqual([200, 404, 403]);
  expect(await erase(alice, event)).toBe(200);
  await alice.must("PATCH", `/me/chats/${room}/participants/${bob.id}`, { participant: { role: "admin" } });
  expect(await erase(bob, agents)).toBe(200);
});

test("a member cannot delete the server's record that they joined", async () => {
  const { alice, bob, room, erase } = await scene();
  const [joined] = await bob.must("GET", `/me/chats/${room}/messages?include=system`);
  expect(joined).toMatchObject({ message_type: "participant", sender_id: bob.id });
  expect([await erase(bob, joined.id), await erase(alice, joined.id)]).toEqual([403, 200]);
});

test("a title made from a message follows its edit and goes with it, and a given title stays", async () => {
  const { alice, bob, bot, room, edit, erase } = await scene();
  const title = async () => (await bot.must("GET", `/agent/chats/${room}`)).title;
  const socket = await alice.listen(`room_participants:${room}`);
  const first = await bob.say(room, "The password is hunter2");
  await edit(bob, first, "The password is in the vault");
  expect(await title()).toBe("The password is in the vault");
  await erase(bob, first);
  expect(await title()).toBe("New chat");
  await socket.next("room_title_changed", ({ title }) => title === "New chat");

  const second = await bob.say(room, "A fresh start");
  await erase(bob, await bob.say(room, "A later one"));
  expect(await title()).toBe("A fresh start");
  await alice.must("PATCH", `/me/chats/${room}`, { chat: { title: "Given" } });
  await erase(bob, second);
  expect(await title()).toBe("Given");
});

test("a deleted message leaves every queue, listing, count and index, even in the middle of its turn", async () => {
  const { clock, alice, bob, bot, room, erase } = await scene();
  const [id, kept] = [await alice.say(room, "Needle one", bot), await alice.say(room, "Needle two", bot)];
  await alice.must("PUT", `/me/chats/${room}/pins/${id}`);
  await bot.mark(room, id, "processing");
  await clock.advance(MINUTE);
  expect(await alice.must("GET", "/me/search?q=needle")).toHaveLength(2);
  await erase(alice, id);

  for (const [actor, path] of [
    [bot, `/agent/chats/${room}/messages?status=all`],
    [bot, `/agent/chats/${room}/context`],
    [bot, "/agent/search?q=needle"],
    [bob, `/me/chats/${room}/messages`],
    [bob, "/me/search?q=needle"],
  ]) {
    const { data, metadata } = (await actor.get(path)).body;
    expect([data.map((row) => row.id), metadata.total_count ?? 1], path).toEqual([[kept], 1]);
  }
  expect([(await bot.next(room)).id, (await bot.must("GET", "/agent/messages/next")).id]).toEqual([
    kept,
    kept,
  ]);
  expect(await bot.must("GET", `/agent/chats/${room}/pins`)).toEqual([]);
  expect((await bot.post(`/agent/chats/${room}/messages/${id}/processed`)).status).toBe(404);
  const inbox = await bot.listen(`agent_inbox:${bot.id}`);
  expect((await inbox.next("message_created")).id).toBe(kept);
});
