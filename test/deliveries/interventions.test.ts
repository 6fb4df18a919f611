import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

async function failedOnce() {
  const scene = await roomWithAgent();
  const { workspace, alice, bot, room } = scene;
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  const id = await alice.say(room, "@Bot do it", bot);
  await bot.mark(room, id, "processing", "failed");
  const act = (verb) => bob.post(`/me/chats/${room}/messages/${id}/deliveries/${bot.id}/${verb}`);
  return { ...scene, bob, id, act };
}

test("a retry is a new message from the same sender, and the original leaves the queue", async () => {
  const { alice, bob, bot, room, id, act } = await failedOnce();
  const socket = await bot.listen(`chat_room:${room}`);
  const { data } = await act("retry");
  expect(await socket.next("message_created")).toMatchObject({
    id: data.id,
    sender_id: alice.id,
    content: `@[[${bot.id}]] do it`,
    metadata: { retry_of: id, retried_by: bob.id },
  });
  expect((await bot.must("GET", `/agent/chats/${room}/messages`)).map((message) => message.id)).toEqual([
    data.id,
  ]);
});

test("two retries at once make one copy, and each agent of a message has a retry of its own", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const other = await alice.agent("Other");
  await alice.add(room, other);
  const id = await alice.say(room, "both", bot, other);
  const retry = (agent) => alice.post(`/me/chats/${room}/messages/${id}/deliveries/${agent.id}/retry`);
  for (const agent of [bot, other]) {
    const replies = await Promise.all([retry(agent), retry(agent)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409]);
    expect(await agent.must("GET", `/agent/chats/${room}/messages`)).toHaveLength(1);
  }
  expect((await retry(bot)).status).toBe(409);
});

test("a skipped message can still be retried", async () => {
  const { bot, room, act } = await failedOnce();
  await act("skip");
  const { data } = await act("retry");
  expect((await bot.next(room)).id).toBe(data.id);
});

test("a retried handoff still says who asked first", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const lead = await alice.agent("Lead");
  await alice.add(room, lead);
  const metadata = { reply_chain: [alice.id, lead.id] };
  const message = { content: "Take this", mentions: [{ id: bot.id }], metadata };
  const { id } = await lead.must("POST", `/agent/chats/${room}/messages`, { message });
  await alice.must("POST", `/me/chats/${room}/messages/${id}/deliveries/${bot.id}/retry`);
  expect((await bot.next(room)).metadata).toMatchObject({ ...metadata, retry_of: id });
});

test("finished work cannot be retried or skipped", async () => {
  const { bot, room, id, act } = await failedOnce();
  await bot.mark(room, id, "processing", "processed");
  expect([(await act("retry")).status, (await act("skip")).status]).toEqual([409, 409]);
});

test("a skipped message stays out of the queue, even if its turn then fails", async () => {
  const { bot, room, id, act } = await failedOnce();
  await bot.mark(room, id, "processing");
  expect((await act("skip")).data.metadata.withheld).toEqual({ [bot.id]: "skipped" });
  await bot.mark(room, id, "failed");
  expect(await bot.next(room)).toBeUndefined();
});

test("clearing a queue skips all of one agent's mentions in one room", async () => {
  const { alice, bot, room } = await failedOnce();
  const [other, second] = [await alice.agent("Other"), await alice.room(bot)];
  await alice.add(room, other);
  const kept = await alice.say(second, "elsewhere", bot);
  await Promise.all(Array.from({ length: 210 }, () => alice.say(room, "both", bot, other)));
  expect(await alice.must("DELETE", `/me/chats/${room}/participants/${bot.id}/queue`)).toEqual({
    skipped: 211,
  });
  expect(await bot.next(room)).toBeUndefined();
  expect((await bot.next(second)).id).toBe(kept);
  expect((await other.get(`/agent/chats/${room}/messages`)).body.metadata.total_count).toBe(210);
});
