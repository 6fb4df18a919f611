import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { parse } from "content-disposition";
import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { CHUNK_BYTES } from "../../src/core/files/chunks.js";
import { filesOf, NOTHING, roomWithFiles, sha256 } from "./support.js";

const patiently = { timeout: 20_000 };

test("what an agent uploads, a person downloads byte for byte, whatever its size", async () => {
  const { person, agent } = await roomWithFiles();
  for (const size of [0, 1, CHUNK_BYTES - 1, CHUNK_BYTES, CHUNK_BYTES + 1, limits.file_bytes]) {
    const bytes = randomBytes(size);
    const { status, data } = await agent.tryUpload(bytes, { "x-file-sha256": sha256(bytes).toUpperCase() });
    expect([status, data.bytes, data.sha256]).toEqual([201, size, sha256(bytes)]);
    const download = await person.download(data);
    expect([sha256(download.bytes), download.headers.get("content-length")]).toEqual([
      data.sha256,
      `${size}`,
    ]);
  }
});

test("a message carries its attachments to the agent's socket and queue, and to people", async () => {
  const { alice, bot, room, person, agent } = await roomWithFiles();
  const sockets = [await alice.listen(`chat_room:${room}`), await bot.listen(`chat_room:${room}`)];
  const file = await person.upload("a,b\n1,2\n", "table.csv");
  expect(file).toEqual({
    id: expect.any(String),
    name: "table.csv",
    bytes: 8,
    sha256: sha256("a,b\n1,2\n"),
    content_type: "text/plain",
    has_thumb: false,
    expires_at: null,
  });
  const message = { content: "Read this", mentions: [{ id: bot.id }], attachment_ids: [file.id] };
  await alice.must("POST", `/me/chats/${room}/messages`, { message });
  for (const socket of sockets) expect((await socket.next("message_created")).attachments).toEqual([file]);
  expect((await bot.next(room)).attachments).toEqual([file]);
  expect((await bot.must("GET", `/agent/chats/${room}/context`))[0].attachments).toEqual([file]);
  expect(String((await agent.download(file)).bytes)).toBe("a,b\n1,2\n");
});

test("a file belongs to its room: another can neither attach nor fetch it", async () => {
  const { alice, person } = await roomWithFiles();
  const file = await person.upload("secret");
  const elsewhere = filesOf(alice, await alice.room());
  expect((await elsewhere.attach(file)).error.details).toHaveProperty("/attachment_ids");
  expect((await elsewhere.download(file)).status).toBe(404);
});

test("a name survives in any script, and is never a path or a header", async () => {
  const { person } = await roomWithFiles();
  for (const [header, name] of [
    [encodeURIComponent("報告 🎷.pdf"), "報告 🎷.pdf"],
    [Buffer.from("Übersicht.txt").toString("latin1"), "Übersicht.txt"],
    ["caf\xe9.txt", "café.txt"],
    [encodeURIComponent("cafe\u0301.txt"), "café.txt"],
    ["100%.txt", "100%.txt"],
    ['say "hi"; x=1.txt', 'say "hi"; x=1.txt'],
    ["../../notes.txt", "notes.txt"],
    ["C:\\Users\\me\\notes.txt", "notes.txt"],
    ["a%0D%0Ab%00%E2%80%AE.txt", "ab.txt"],
  ]) {
    const file = await person.upload("text", header);
    const disposition = parse((await person.download(file)).headers.get("content-disposition"));
    expect([file.name, disposition.parameters.filename]).toEqual([name, name]);
  }
  for (const header of ["", "..", "folder/", "x".repeat(256)]) {
    const { error } = await person.tryUpload("text", { "x-file-name": header });
    expect(error.details).toHaveProperty("/X-File-Name");
  }
});

test("the type comes from the bytes, and nothing but a raster image is shown in place", async () => {
  const { person } = await roomWithFiles();
  for (const [bytes, type] of [
    ["<html><script>alert(1)</script>", "text/plain"],
    ['<svg xmlns="http://www.w3.org/2000/svg"/>', "text/plain"],
    ['<?xml version="1.0"?><svg/>', "application/xml"],
    ["BMW;Audi\r\n1;2\r\n", "text/plain"],
    ["\x1b[31mFAIL\x1b[0m", "text/plain"],
    [Buffer.from("\ufeffsaved by Notepad", "utf16le"), "text/plain"],
    [Buffer.from("Stra\xdfe", "latin1"), "text/plain"],
    ["%PDF-1.7\n", "application/pdf"],
    [Buffer.from([0x1f, 0x8b, 8, 0, 0]), "application/gzip"],
    [Buffer.from([1, 2, 3, 0]), "application/octet-stream"],
  ]) {
    const { data } = await person.tryUpload(bytes, { "content-type": "image/png", "x-file-name": "a.png" });
    expect(data.content_type, String(bytes)).toBe(type);
    expect(Object.fromEntries((await person.download(data)).headers)).toMatchObject({
      "content-type": type,
      "content-disposition": expect.stringMatching(/^attachment/),
      "content-security-policy": "sandbox; default-src 'none'",
      "x-content-type-options": "nosniff",
    });
  }
});

test("a cached copy is confirmed without its bytes, while the caller may still read it", async () => {
  const { alice, bot, room, agent } = await roomWithFiles();
  const file = await agent.upload("text");
  const cached = { "if-none-match": (await agent.download(file)).headers.get("etag") };
  expect((await agent.download(file, cached)).status).toBe(304);
  const head = await bot.request("HEAD", `/agent/chats/${room}/files/${file.id}`);
  expect([head.status, head.headers.get("content-length")]).toEqual([200, "4"]);
  await alice.remove(room, bot);
  expect((await agent.download(file, cached)).status).toBe(404);
});

test("a wrong checksum, a form and a compressed body are refused, and leave nothing", async () => {
  const { agent, stored } = await roomWithFiles();
  const bytes = randomBytes(10 * CHUNK_BYTES);
  const mismatch = await agent.tryUpload(bytes, { "x-file-sha256": sha256("other") });
  expect(mismatch.error.details).toHaveProperty("/X-File-Sha256");
  for (const headers of [
    { "content-type": "multipart/form-data; boundary=x" },
    { "content-encoding": "gzip" },
  ]) {
    expect((await agent.tryUpload("text", headers)).status).toBe(415);
  }
  expect(await stored()).toEqual(NOTHING);
});

test("a file that announces too many bytes is refused before it sends one", async () => {
  const { agent, stored } = await roomWithFiles();
  const { status, error } = await agent.open("PUT", "", { "content-length": limits.file_bytes + 1 }).reply();
  expect([status, error.message]).toEqual([413, expect.stringContaining(`${limits.file_bytes} bytes`)]);
  expect(await stored()).toEqual(NOTHING);
});

test("a stream of unknown length is refused once it passes the limit", async () => {
  const { agent, stored } = await roomWithFiles();
  const upload = agent.open("PUT");
  upload.outgoing.write(Buffer.alloc(limits.file_bytes + CHUNK_BYTES));
  expect((await upload.reply()).status).toBe(413);
  expect(await stored()).toEqual(NOTHING);
});

test("a stalled upload delays no other write, and leaves nothing when its client goes", async () => {
  const { alice, bot, room, agent, stored } = await roomWithFiles();
  const upload = agent.open("PUT");
  await upload.send(randomBytes(2.5 * CHUNK_BYTES));
  await expect.poll(stored, patiently).toEqual({ files: 0, chunks: 2, reviews: 1 });
  const id = await alice.say(room, "Still there?", bot);
  expect((await bot.next(room)).id).toBe(id);
  upload.outgoing.destroy();
  await expect.poll(stored, patiently).toEqual(NOTHING);
});

test("stalled transfers do not keep the server from stopping", async () => {
  const { workspace, agent, stored } = await roomWithFiles();
  const file = await agent.upload(Buffer.alloc(limits.file_bytes));
  const before = await stored();
  await agent.open("GET", `/${file.id}`).response;
  const upload = agent.open("PUT");
  await upload.send(randomBytes(CHUNK_BYTES));
  await expect.poll(stored, patiently).toMatchObject({ chunks: before.chunks + 1 });
  await workspace.restart();
  expect((await upload.reply()).status).toBe(503);
  expect(await stored()).toEqual(before);
});

test("whoever is removed midway neither finishes an upload nor gets the rest of a download", async () => {
  const { alice, bot, room, agent, stored } = await roomWithFiles();
  const file = await agent.upload(Buffer.alloc(limits.file_bytes));
  const before = await stored();
  const download = await agent.open("GET", `/${file.id}`).response;
  const upload = agent.open("PUT");
  await upload.send(randomBytes(CHUNK_BYTES));
  await expect.poll(stored, patiently).toMatchObject({ chunks: before.chunks + 1 });
  await alice.remove(room, bot);
  upload.outgoing.end();
  expect((await upload.reply()).status).toBe(404);
  await expect(buffer(download)).rejects.toThrow("aborted");
  expect(await stored()).toEqual(before);
});

test("a stopped agent and an archived room take no uploads, and still give downloads", async () => {
  const { alice, room, person, agent } = await roomWithFiles();
  const file = await agent.upload("text");
  await alice.must("POST", `/me/chats/${room}/agents/stop`);
  expect((await agent.tryUpload("text")).status).toBe(403);
  await alice.must("POST", `/me/chats/${room}/archive`);
  expect((await person.tryUpload("text")).status).toBe(409);
  expect((await agent.download(file)).status).toBe(200);
});
