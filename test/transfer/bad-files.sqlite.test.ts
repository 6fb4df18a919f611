import { request } from "node:http";
import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";
import { bandRows, entry, exportAs, fileOf, importAs } from "./files.js";

const withRow = (fields) => fileOf([entry(0), entry(1, fields)]);
const nested = (levels) => (levels === 0 ? 1 : { inner: nested(levels - 1) });

test("a file gives the same room however it was saved, and however it arrives", async () => {
  const { alice } = await roomWithAgent();
  const file = fileOf(bandRows());
  const json = JSON.stringify(file);
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  async function* byteByByte() {
    for (const byte of Buffer.from(`\uFEFF${json}`)) yield Buffer.of(byte);
  }
  const forms = [
    json,
    `\uFEFF${JSON.stringify(file, null, "\t").replaceAll("\n", "\r\n")}\r\n\r\n`,
    json.replace(/[\u0080-\uffff]/g, escaped),
    JSON.stringify({ messages: file.messages, more: { messages: [1] }, room: file.room }),
    json.replaceAll(/T09(:[\d:.]+)Z/g, "T11$1+02:00"),
    json.replaceAll(/T09(:[\d:.]+)Z/g, " 04$1-0500"),
    byteByByte(),
  ];

  const rooms = [];
  for (const form of forms) {
    const { room, messages } = await exportAs(alice, await importAs(alice, form));
    rooms.push([room.title, messages.slice(0, -1).map(({ id, ...row }) => row)]);
  }
  expect(rooms[0][1]).toHaveLength(5);
  expect(rooms).toEqual(forms.map(() => rooms[0]));
});

test("a file may be empty, untitled, or silent about a sender", async () => {
  const { alice } = await roomWithAgent();
  expect((await exportAs(alice, await importAs(alice, { messages: [] }))).room.title).toBe("New chat");
  const nobody = { senderId: null, senderType: null, senderName: null, metadata: null };
  const file = fileOf(
    [entry(0, { ...nobody }), entry(1, { metadata: nested(32) })],
    ` Two\nlines ${"x".repeat(200)}`,
  );
  const { room, messages } = await exportAs(alice, await importAs(alice, file));
  expect(room.title).toMatch(/^Two lines x{109}…$/);
  expect(messages[0]).toMatchObject({ senderName: "Unknown", senderId: null });
});

test("a file that cannot be imported is refused with the cause and the place", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const json = JSON.stringify(withRow({ content: "café" }));
  const strangers = times(limits.import_participants + 1, (index) =>
    entry(index, { senderName: `n${index}` }),
  );
  const refusals = [
    ["", 400, /body is empty/],
    [json.slice(0, -20), 400, /cut short, after messages\/0/],
    [json + json, 400, /not valid JSON in UTF-8, near byte [1-9]\d+, after messages\/1\./],
    ["# A Markdown export", 400, /not valid JSON/],
    [Buffer.from(`\uFEFF${json}`, "utf16le"), 400, /not valid JSON in UTF-8/],
    [Buffer.from(json, "latin1"), 400, /not valid JSON in UTF-8/],
    [[entry(0)], 422, /messages must be a list/],
    [{ messages: { first: entry(0) } }, 422, /messages must be a list/],
    [{ messages: [7] }, 422, /messages\/0 must be of type object/],
    [withRow({ content: undefined }), 422, /messages\/1\/content is required/],
    [withRow({ insertedAt: "01/02/2025" }), 422, /messages\/1\/insertedAt must be an ISO 8601 time/],
    [withRow({ insertedAt: "2999-01-01T00:00:00Z" }), 422, /between 1970 and this server's time/],
    [
      withRow({ metadata: { mentions: [{ id: "x" }] } }),
      422,
      /messages\/1\/metadata\/mentions\/0\/id is not a UUID/,
    ],
    [withRow({ metadata: nested(33) }), 422, /messages\/1 is nested deeper than the limit of 32/],
    [withRow({ metadata: { big: "x".repeat(300_000) } }), 422, /metadata is larger than the limit/],
    [
      withRow({ messageType: "thought", content: "x".repeat(300_000) }),
      422,
      /content is larger than the limit/,
    ],
    [withRow({ content: "x".repeat(5_000_000) }), 422, /messages\/1 is larger than the limit of 4194304/],
    [fileOf(times(51, (index) => entry(index, { metadata: { pinned: true } }))), 422, /limit of 50 pins/],
    [fileOf([entry(9), ...times(1001, () => entry(0))]), 422, /out of order: sort it by time/],
    [fileOf(strangers), 422, /limit of 10000 participants/],
  ];
  for (const [body, status, message] of refusals) {
    const reply = await alice.post("/me/chats/import", body);
    expect([reply.status, reply.error?.message]).toEqual([status, expect.stringMatching(message)]);
  }
  const form = { "content-type": "multipart/form-data; boundary=x" };
  expect((await alice.post("/me/chats/import", json, form)).status).toBe(415);
  expect((await bot.post("/me/chats/import", json)).status).toBe(403);
  expect(await alice.must("GET", "/me/chats")).toMatchObject([{ id: room }]);
});

test("a file announced as too large is refused before it is sent", async () => {
  const { workspace, alice } = await roomWithAgent();
  const headers = { "x-api-key": alice.apiKey, "content-length": limits.import_bytes + 1 };
  const upload = request(`${workspace.url}/api/v1/me/chats/import`, { method: "POST", headers });
  const response = await new Promise((resolve) => upload.on("response", resolve).write("{"));
  upload.destroy();
  expect(response.statusCode).toBe(413);
});
