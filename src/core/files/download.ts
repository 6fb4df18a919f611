import type { FileRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { iso } from "../clock.js";
import { ApiError, notFound } from "../errors.js";
import { type Caller, requireValid } from "../identity/caller.js";
import { requireSeat } from "../rooms/seat.js";
import { readChunk, readChunks, THUMBNAIL_POSITION } from "./chunks.js";

export async function requireFile(app: App, caller: Caller, roomId: string, id: string): Promise<FileRow> {
  const file = await app.reader.db.selectFrom("files").selectAll().where("id", "=", id).executeTakeFirst();
  await requireSeat(app.reader, caller.id, roomId);
  if (file?.room_id !== roomId) throw notFound("File");
  if ((file.expires_at ?? Infinity) <= app.clock.now()) {
    throw new ApiError(404, "not_found", `This file expired at ${iso(file.expires_at)}.`);
  }
  return file;
}

/** A file's bytes. A caller who loses access to it midway gets no further chunk. */
export async function* readContent(app: App, caller: Caller, file: FileRow): AsyncGenerator<Buffer> {
  for await (const chunk of readChunks(app.reader, file)) {
    await requireValid(app, app.reader, caller);
    await requireFile(app, caller, file.room_id, file.id);
    yield chunk;
  }
}

export async function readThumbnail(app: App, file: FileRow): Promise<Buffer> {
  const thumbnail = await readChunk(app.reader, file.id, THUMBNAIL_POSITION);
  if (!thumbnail) throw notFound("Thumbnail");
  return thumbnail;
}
