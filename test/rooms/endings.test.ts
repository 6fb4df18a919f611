import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

test("an archived room can be read and its turns finished, but takes nothing new until it is reopened", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const [id, other] = [await alice.say(room, "Last job", bot), await alice.room()];
  await bot.mark(room, id, "processing");
  expect((await alice.must("POST", `/me/chats/${room}/archive`)).status).toBe("archived");
  const listed = async (status) =>
    (await alice.must("GET", `/me/chats?status=${status}`)).map(({ id }) => id);
  expect([await listed("archived"), await listed("active")]).toEqual([[room], [other]]);

  const refusals = [
    await bot.post(`/agent/chats/${room}/messages`, {
      message: { content: "Late", mentions: [{ id: alice.id }] },
    }),
    await bot.post(`/agent/chats/${room}/events`, { event: { message_type: "thought", content: "Late" } }),
    await alice.patch(`/me/chats/${room}/messages/${id}`, { message: { content: "Changed" } }),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([409, 409, 409]);
  await bot.mark(room, id, "processed");
  expect(await bot.must("GET", `/agent/chats/${room}/context`)).toMatchObject([{ id }]);

  await alice.must("POST", `/me/chats/${room}/unarchive`);
  const next = await alice.say(room, "One more", bot);
  expect((await bot.next(room)).id).toBe(next);
});

test("an archived room offers no mention that it would refuse the reply to, until it is reopened", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const id = await alice.say(room, "Queued", bot);
  await alice.must("POST", `/me/chats/${room}/archive`);
  const inbox = await bot.listen(`agent_inbox:${bot.id}`);
  expect([await bot.next(room), await bot.must("GET", "/agent/messages/next")]).toEqual([
    undefined,
    undefined,
  ]);
  expect(await inbox.rest()).toEqual([]);

  await alice.must("POST", `/me/chats/${room}/unarchive`);
  expect((await inbox.next("message_created")).id).toBe(id);
  expect((await bot.next(room)).id).toBe(id);
});

test("a deleted room is gone for everyone at once, with its queue and executions", async () => {
  const { alice, bot, room } = await roomWithAgent();
  await alice.say(room, "Needle", bot);
  expect(await alice.must("DELETE", `/me/chats/${room}`)).toEqual({ id: room });
  for (const [actor, path] of [
    [alice, "/me/chats"],
    [alice, "/me/search?q=needle"],
    [alice, `/me/agents/${bot.id}/executions`],
    [bot, "/agent/chats"],
  ]) {
    expect(await actor.must("GET", path), path).toEqual([]);
  }
  expect(await bot.must("GET", "/agent/messages/next")).toBeUndefined();
  expect((await alice.delete(`/me/chats/${room}`)).status).toBe(404);
  expect((await (await bot.connect()).tryJoin(`chat_room:${room}`)).response.reason).toBe("unauthorized");
});

test("a person deletes a room that their agent owns without being in it, but not one where it is a member", async () => {
  const { workspace, alice, bot } = await roomWithAgent();
  const bob = await workspace.user("bob");
  const bobs = await bob.room(alice);
  await alice.add(bobs, bot);
  await alice.remove(bobs, alice);
  const statuses = [
    await alice.delete(`/me/chats/${await bot.room()}`),
    await alice.delete(`/me/chats/${bobs}`),
  ];
  expect(statuses.map(({ status }) => status)).toEqual([200, 404]);
});
