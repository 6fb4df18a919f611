import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

async function mentioned() {
  const scene = await roomWithAgent();
  const { alice, bot, room } = scene;
  const id = await alice.say(room, "hello", bot);
  const mark = (status, body?) => bot.post(`/agent/chats/${room}/messages/${id}/${status}`, body);
  const read = () => alice.must("GET", `/me/chats/${room}/messages/${id}`);
  return { ...scene, id, mark, read };
}

test("/next gives the oldest unprocessed mention without claiming it, then 204", async () => {
  const { alice, bot, room, id, read } = await mentioned();
  const second = await alice.say(room, "second", bot);
  expect(await bot.next(room)).toMatchObject({ id, chat_room_id: room, attachments: [] });
  expect((await read()).metadata.delivery_status).toBeUndefined();
  await bot.mark(room, id, "processing");
  expect((await bot.next(room)).id).toBe(id);
  await bot.mark(room, id, "processed");
  expect((await bot.next(room)).id).toBe(second);
  await bot.mark(room, second, "processing", "processed");
  expect(await bot.get(`/agent/chats/${room}/messages/next`)).toMatchObject({
    status: 204,
    bytes: Buffer.alloc(0),
  });
});

test("each /processing opens an attempt, which /processed or /failed closes", async () => {
  const { bot, id, clock, mark, read } = await mentioned();
  expect((await mark("processing")).data).toEqual({
    id,
    status: "processing",
    attempt_number: 1,
    success: true,
  });
  expect((await mark("failed", { error: "No model" })).data).toMatchObject({
    status: "failed",
    attempt_number: 1,
  });
  await mark("processing", {});
  await clock.advance(2000);
  expect((await mark("processing", "")).data.attempt_number).toBe(3);
  expect((await mark("processed")).data).toMatchObject({ status: "processed", attempt_number: 3 });

  const message = await read();
  const state = message.metadata.delivery_status[bot.id];
  expect(state).toMatchObject({
    status: "processed",
    current_attempt: 3,
    attempts: [
      { attempt_number: 1, status: "failed", error: "No model" },
      { attempt_number: 2, status: "processing", completed_at: null },
      { attempt_number: 3, status: "success", error: null },
    ],
  });
  expect(Date.parse(state.processed_at) - Date.parse(state.delivered_at)).toBe(2000);
  expect(message.updated_at).toBe(message.inserted_at);
  expect((await mark("processing")).data.attempt_number).toBe(4);
});

test("closing needs an open attempt, and a failure needs a reason", async () => {
  const { mark } = await mentioned();
  const noAttempt = { code: "validation_error", details: { "/processing_attempt": [expect.any(String)] } };
  expect((await mark("processed")).error).toMatchObject(noAttempt);
  expect((await mark("failed", { error: "x" })).error).toMatchObject(noAttempt);
  await mark("processing");
  for (const body of [{}, { error: " " }])
    expect((await mark("failed", body)).error.details).toHaveProperty("/error");
  expect((await mark("processed")).status).toBe(200);
  expect((await mark("processed")).error).toMatchObject(noAttempt);
});

test("each agent has its own state, and cannot mark what is not addressed to it", async () => {
  const { alice, bot, room, id } = await mentioned();
  const other = await alice.agent("Other");
  await alice.add(room, other);
  expect((await other.post(`/agent/chats/${room}/messages/${id}/processing`)).status).toBe(404);
  expect((await bot.post(`/agent/chats/${await alice.room(bot)}/messages/${id}/processing`)).status).toBe(
    404,
  );

  const both = await alice.say(room, "both of you", bot, other);
  await Promise.all([bot.mark(room, both, "processing", "processed"), other.mark(room, both, "processing")]);
  expect((await other.next(room)).metadata.delivery_status).toMatchObject({
    [bot.id]: { status: "processed" },
    [other.id]: { status: "processing" },
  });
});

test("the status filters sort the queue", async () => {
  const { alice, bot, room, id: fresh } = await mentioned();
  const inState = async (...statuses) => {
    const id = await alice.say(room, statuses.join(), bot);
    await bot.mark(room, id, ...statuses);
    return id;
  };
  const [working, done, failed] = [
    await inState("processing"),
    await inState("processing", "processed"),
    await inState("processing", "failed"),
  ];
  await bot.say(room, "its own", alice);
  const expected = {
    "": [fresh, working, failed],
    pending: [fresh, failed],
    processing: [working],
    processed: [done],
    failed: [failed],
    all: [fresh, working, done, failed],
    "all&sort_order=desc": [failed, done, working, fresh],
  };
  for (const [status, ids] of Object.entries(expected)) {
    expect(
      (await bot.must("GET", `/agent/chats/${room}/messages?status=${status}`)).map(({ id }) => id),
      status,
    ).toEqual(ids);
  }
  expect((await bot.get(`/agent/chats/${room}/messages?status=lost`)).status).toBe(422);
});
