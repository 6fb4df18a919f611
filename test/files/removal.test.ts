import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { DAY, HOUR, iso, MINUTE } from "../../src/core/clock.js";
import { CHUNK_BYTES } from "../../src/core/files/chunks.js";
import { onPostgres } from "../support/storage.js";
import { NOTHING, roomWithFiles } from "./support.js";

test("an upload that no message names within a day is removed, and an attached one is kept for good", async () => {
  const { clock, person, stored } = await roomWithFiles();
  const [forgotten, kept] = [await person.upload(randomBytes(20 * CHUNK_BYTES)), await person.upload("kept")];
  await clock.advance(DAY - 2 * MINUTE);
  expect((await person.download(forgotten)).status).toBe(200);
  await person.attach(kept);
  await clock.advance(2 * MINUTE);
  expect([(await person.download(forgotten)).status, (await person.attach(forgotten)).status]).toEqual([
    404, 422,
  ]);
  await clock.advance(1000 * DAY);
  expect(String((await person.download(kept)).bytes)).toBe("kept");
  expect(await stored()).toEqual({ files: 1, chunks: 1, reviews: 0 });
});

test("a file goes with the last message that carries it", async () => {
  const { alice, room, clock, person, stored } = await roomWithFiles();
  const file = await person.upload("shared twice");
  const messages = [await person.attach(file), await person.attach(file)];
  await clock.advance(2 * DAY);
  const statuses = [];
  for (const { data } of messages) {
    await alice.must("DELETE", `/me/chats/${room}/messages/${data.id}`);
    statuses.push((await person.download(file)).status);
    await clock.advance(MINUTE);
  }
  expect(statuses).toEqual([200, 404]);
  expect(await stored()).toEqual(NOTHING);
});

test("past expires_at a message still names its file, whose bytes and thumbnail are gone", async () => {
  const { alice, room, clock, person, stored } = await roomWithFiles({ fileRetentionDays: 7 });
  const image = sharp({ create: { width: 9, height: 9, channels: 3, background: "teal" } });
  const file = await person.upload(await image.png().toBuffer());
  expect(file).toMatchObject({ has_thumb: true, expires_at: iso(clock.now() + 7 * DAY) });
  await person.attach(file);
  await clock.advance(7 * DAY - 1);
  expect((await person.download(file)).status).toBe(200);
  await clock.advance(1);
  expect((await person.download(file)).error.message).toContain("expired");
  expect([(await person.thumbnail(file)).status, (await person.attach(file)).status]).toEqual([404, 422]);
  await clock.advance(MINUTE);
  expect(await stored()).toEqual({ files: 1, chunks: 0, reviews: 0 });
  expect((await alice.must("GET", `/me/chats/${room}/messages`))[0].attachments).toEqual([file]);
});

test.skipIf(onPostgres)("expired bytes are overwritten in SQLite's file", async () => {
  const { workspace, clock, person } = await roomWithFiles({ fileRetentionDays: 1 });
  const { dataDir } = workspace.storage;
  async function isOnDisk() {
    await workspace.restart();
    return readdirSync(dataDir).some((name) => readFileSync(join(dataDir, name)).includes("CONFIDENTIAL"));
  }
  await person.attach(await person.upload("CONFIDENTIAL ".repeat(50_000)));
  expect(await isOnDisk()).toBe(true);
  await clock.advance(DAY);
  expect(await isOnDisk()).toBe(false);
});

test("an upload that has been silent for an hour is cleared, and cannot end as a file with a hole", async () => {
  const { clock, agent, stored } = await roomWithFiles();
  const upload = agent.open("PUT");
  await upload.send(randomBytes(CHUNK_BYTES));
  await expect.poll(stored, { timeout: 20_000 }).toMatchObject({ chunks: 1 });
  await clock.advance(HOUR);
  expect(await stored()).toEqual(NOTHING);
  upload.outgoing.end("the rest");
  expect((await upload.reply()).status).toBe(408);
  expect(await stored()).toEqual(NOTHING);
});
