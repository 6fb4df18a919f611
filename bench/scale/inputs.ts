import { randomBytes, randomUUID } from "node:crypto";
import { createWriteStream, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import sharp from "sharp";
import { limits } from "../../src/contract/limits.js";
import { messageText } from "../load/message-text.js";

/** Paths of files that are written ahead, so that making them does not delay the deliveries being timed. */
export interface Inputs {
  roomFile: string;
  upload: string;
  image: string;
}

/** Like a coding agent's room: short text and calls, and results of 1 to 50 KB. */
function* exportedRoom(bytes: number): Generator<string> {
  const sender = { senderId: randomUUID(), senderType: "Agent", senderName: "Coder" };
  const start = Date.parse("2025-01-01T00:00:00Z");
  const mostRowBytes = 100_000;
  yield '{"room":{"title":"Imported"},"messages":[';
  for (let index = 0, written = 0; written < bytes - mostRowBytes; index++) {
    const messageType = ["text", "thought", "tool_call", "tool_result"][index % 4];
    const lines = messageType === "tool_result" ? Math.round(4 * 50 ** (((index * 37) % 101) / 100)) : 1;
    const content = Array.from({ length: lines }, (_, line) => messageText(index * 7 + line)).join("\n");
    const insertedAt = new Date(start + index * 1000).toISOString();
    const row = JSON.stringify({
      id: randomUUID(),
      insertedAt,
      messageType,
      content,
      metadata: {},
      ...sender,
    });
    written += row.length + 1;
    yield index === 0 ? row : `,${row}`;
  }
  yield "]}";
}

/** `share` is the part of each limit that the files take up. */
export async function writeInputs(folder: string, share: number): Promise<Inputs> {
  const inputs = {
    roomFile: join(folder, "room.json"),
    upload: join(folder, "upload.bin"),
    image: join(folder, "image.png"),
  };
  await pipeline(exportedRoom(limits.import_bytes * share), createWriteStream(inputs.roomFile));
  writeFileSync(inputs.upload, randomBytes(Math.floor(limits.file_bytes * share)));
  const side = Math.floor(Math.sqrt(limits.thumbnail_source_pixels * share));
  await sharp({ create: { width: side, height: side, channels: 3, background: "teal" } }).toFile(
    inputs.image,
  );
  return inputs;
}
