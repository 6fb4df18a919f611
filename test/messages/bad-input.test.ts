import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

test("a bad request gets the error envelope with its cause, and changes nothing", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const [messages, events] = [`/agent/chats/${room}/messages`, `/agent/chats/${room}/events`];
  const cases = [
    [messages, '{"message": ', 400, /not valid JSON/],
    [messages, "", 422, /^message is required$/],
    [messages, "[]", 422, /^The body must be an object$/],
    [messages, { message: { content: 7 } }, 422, /^content must be a string$/],
    [messages, { message: { content: "hi", mentions: "alice" } }, 422, /^mentions must be an array$/],
    [
      events,
      { event: { content: "hi", message_type: "system" } },
      422,
      /^message_type must be one of: tool_call/,
    ],
    [
      events,
      { event: { content: "hi", message_type: "thought", metadata: [] } },
      422,
      /^metadata must be an object$/,
    ],
    [events, "x".repeat(2 * 1024 * 1024 + 1), 413, /limit of 2097152 bytes/],
    [
      "/agent/chats/no%00such/events",
      { event: { content: "hi", message_type: "thought" } },
      404,
      /Chat room not found/,
    ],
    ["/agent/chats/%zz/events", {}, 400, /malformed escape/],
    ["/agent/nothing?api_key=secret", {}, 404, /^There is no route POST \/api\/v1\/agent\/nothing\.$/],
  ];
  for (const [path, body, status, message] of cases) {
    expect(await bot.post(path, body)).toMatchObject({
      status,
      error: { message: expect.stringMatching(message) },
    });
  }
  expect(await alice.must("GET", `/me/chats/${room}/messages`)).toEqual([]);
});

test("one bad write does not fail those that are committed with it", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const attempts = Array.from({ length: 40 }, (_, n) =>
    n % 4 === 0
      ? alice.post(`/me/chats/${room}/participants`, { participant: { participant_id: bot.id } })
      : alice.post(`/me/chats/${room}/messages`, {
          message: { content: "hi", mentions: [{ id: n % 2 ? bot.id : alice.id }] },
        }),
  );
  const statuses = (await Promise.all(attempts)).map(({ status }) => status);
  expect(statuses).toEqual(Array.from({ length: 10 }, () => [409, 201, 422, 201]).flat());
  expect(await alice.must("GET", `/me/chats/${room}/messages?limit=100`)).toHaveLength(20);
});

test("a body is read as JSON whatever its label, with or without a byte-order mark", async () => {
  const { bot, room } = await roomWithAgent();
  const body = JSON.stringify({ event: { content: "hi", message_type: "thought", metadata: null } });
  for (const type of ["application/x-www-form-urlencoded", "text/plain", "application/json; charset=utf-8"]) {
    expect(
      (await bot.post(`/agent/chats/${room}/events`, `\uFEFF${body}`, { "content-type": type })).status,
    ).toBe(201);
  }
});

test("NUL and lone surrogates become U+FFFD, the same live and stored, and all else is kept", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const socket = await alice.listen(`chat_room:${room}`);
  const kept = "😀 C:\\u0000\\ud800 \r\n\u001b[0m";
  await bot.emit(room, "tool_result", `a\0b\ud800c\udc00${kept}`, { "k\0": [{ deep: "\udfff\\\0" }] });
  const expected = {
    content: `a\uFFFDb\uFFFDc\uFFFD${kept}`,
    metadata: { "k\uFFFD": [{ deep: "\uFFFD\\\uFFFD" }] },
  };
  expect(await socket.next("event_created")).toMatchObject(expected);
  expect(await bot.must("GET", `/agent/chats/${room}/context`)).toMatchObject([expected]);

  await bot.post(
    `/agent/chats/${room}/events`,
    '{"event":{"content":"\\uD83D\\uDE00","message_type":"thought"}}',
  );
  expect((await socket.next("event_created")).content).toBe("😀");
});

test("the wrong kind of key is 403, and none is 401", async () => {
  const { workspace, alice, bot } = await roomWithAgent();
  expect((await alice.get("/agent/me")).error.code).toBe("forbidden");
  expect((await bot.get("/me/profile")).error.code).toBe("forbidden");
  for (const headers of [{}, { "x-api-key": "" }, { "x-api-key": "band_a_wrong" }]) {
    const reply = await workspace.request("/api/v1/agent/me", { headers });
    expect(reply).toMatchObject({
      status: 401,
      error: { code: "unauthorized", request_id: reply.headers.get("x-request-id") },
    });
    expect(reply.headers.get("x-api-version")).toBe("1.25.0");
  }
});
