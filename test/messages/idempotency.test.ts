import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

async function scene() {
  const base = await roomWithAgent();
  const { alice, bot, room } = base;
  const send = (content, key = "k1") =>
    alice.post(
      `/me/chats/${room}/messages`,
      { message: { content, mentions: [{ id: bot.id }] } },
      { "idempotency-key": key },
    );
  const count = async () => (await alice.must("GET", `/me/chats/${room}/messages`)).length;
  return { ...base, send, count };
}

test("retries get the first reply and post nothing, even together or after a restart", async () => {
  const { workspace, send, count } = await scene();
  const replies = await Promise.all(Array.from({ length: 12 }, () => send("once")));
  await workspace.restart();
  replies.push(await send("once"));
  for (const { status, body } of replies)
    expect({ status, body }).toEqual({ status: 201, body: replies[0].body });
  expect(await count()).toBe(1);
});

test("the same key with another body, or in another room, is refused and names the original", async () => {
  const { alice, bot, send, count } = await scene();
  const { data } = await send("first wording");
  const refusal = { code: "idempotency_key_reused", details: { original_id: [data.id] } };
  expect((await send("second wording")).error).toMatchObject(refusal);
  const message = { content: "first wording", mentions: [{ id: bot.id }] };
  expect(
    (
      await alice.post(
        `/me/chats/${await alice.room(bot)}/messages`,
        { message },
        { "idempotency-key": "k1" },
      )
    ).error,
  ).toMatchObject(refusal);
  expect(await count()).toBe(1);
});

test("keys are each sender's own, and cover events", async () => {
  const { bot, room, send, count } = await scene();
  await send("mine");
  const emit = () =>
    bot.must(
      "POST",
      `/agent/chats/${room}/events`,
      { event: { content: "hm", message_type: "thought" } },
      { "idempotency-key": "k1" },
    );
  expect(await emit()).toEqual(await emit());
  expect(await count()).toBe(2);
});

test("a refused send does not use its key up, and a key lasts 24 hours", async () => {
  const { clock, send, count } = await scene();
  expect((await send(" ")).status).toBe(422);
  const { data } = await send("hello");
  await clock.advance(24 * 3_600_000 - 1);
  expect((await send("hello")).data.id).toBe(data.id);
  await clock.advance(1);
  expect((await send("hello")).data.id).not.toBe(data.id);
  expect(await count()).toBe(2);
});
