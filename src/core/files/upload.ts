import { createHash } from "node:crypto";
import pLimit from "p-limit";
import { fitsCharacters } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import type { Attachment } from "../../contract/messages.js";
import type { FileRow } from "../../store/tables/rooms.js";
import { type App, perApp, type Tx } from "../app.js";
import { DAY, HOUR } from "../clock.js";
import { ApiError, invalid } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import { newId } from "../ids.js";
import { attachmentView } from "../messages/message-views.js";
import { NORMALIZED_UNITS } from "../names.js";
import { requireMayPost, writeInRoom } from "../rooms/room-writes.js";
import { inChunks, saveChunk, THUMBNAIL_POSITION } from "./chunks.js";
import { sniffContentType } from "./content-type.js";
import { eraseSomeBytes, scheduleReviews } from "./removal.js";
import { requireFileSize } from "./size.js";
import { makeThumbnail } from "./thumbnails.js";

/** After this long without a chunk, an upload counts as having died with its node. */
const ABANDONED_AFTER = HOUR;
const UNATTACHED_LIFETIME = DAY;

export interface Upload {
  name: string;
  content: AsyncIterable<Uint8Array>;
  /** The size that the client announced, which lets too large a file be refused before it is sent. */
  bytes?: number | undefined;
  sha256?: string | undefined;
}

/** However many uploads are under way, a commit carries one chunk, so sends never wait behind a pile. */
const chunkTurns = perApp(() => pLimit(1));

/** Drops any folders, and the characters that could disguise a name on screen. */
function cleanName(given: string): string {
  const name = (given.split(/[/\\]/).at(-1) as string)
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, "")
    .trim()
    .slice(0, NORMALIZED_UNITS)
    .normalize("NFC");
  if (/^\.*$/.test(name)) throw invalid("/X-File-Name", "must give the file's name");
  if (!fitsCharacters(name, limits.file_name_characters)) {
    throw invalid("/X-File-Name", `is longer than the limit of ${limits.file_name_characters} characters`);
  }
  return name;
}

/** Puts the upload's review off. One that is due may have lost chunks already, so its upload must end. */
async function keepUntil(app: App, { db }: Tx, fileId: string, time: number): Promise<void> {
  const { numUpdatedRows } = await db
    .updateTable("file_reviews")
    .set({ due_at: time })
    .where("file_id", "=", fileId)
    .where("due_at", ">", app.clock.now())
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) {
    throw new ApiError(408, "upload_abandoned", "The upload stalled, or its room was deleted.");
  }
}

async function storeContent(
  app: App,
  id: string,
  upload: Upload,
): Promise<Pick<FileRow, "id" | "bytes" | "sha256" | "content_type">> {
  const hash = createHash("sha256");
  let content_type = "text/plain";
  let bytes = 0;
  let position = 0;
  for await (const chunk of inChunks(upload.content)) {
    bytes += chunk.length;
    requireFileSize(bytes, limits.file_bytes);
    hash.update(chunk);
    if (position === 0) content_type = await sniffContentType(chunk);
    await chunkTurns(app)(() =>
      app.queue.write(async (tx) => {
        await keepUntil(app, tx, id, app.clock.now() + ABANDONED_AFTER);
        await saveChunk(tx, id, position, chunk);
      }),
    );
    position++;
  }
  const sha256 = hash.digest("hex");
  if (upload.sha256 && upload.sha256.toLowerCase() !== sha256) {
    throw invalid("/X-File-Sha256", `does not match the ${bytes} bytes received, whose SHA-256 is ${sha256}`);
  }
  return { id, bytes, sha256, content_type };
}

/** Erases a failed upload, unless the failure was only in hearing that its last write had committed. */
async function discard(app: App, id: string): Promise<void> {
  const step = async (tx: Tx): Promise<boolean> =>
    !(await tx.db.selectFrom("files").select("id").where("id", "=", id).executeTakeFirst()) &&
    eraseSomeBytes(tx, id);
  while (await app.queue.write(step));
}

/** No transaction stays open while the client sends, and the file exists only once all of it is stored. */
export async function uploadFile(
  app: App,
  caller: Caller,
  roomId: string,
  upload: Upload,
): Promise<Attachment> {
  const id = newId();
  const name = await writeInRoom(app, caller, { roomId }, async (visit) => {
    requireMayPost(visit);
    requireFileSize(upload.bytes ?? 0, limits.file_bytes);
    await scheduleReviews(visit.ledger.tx, [{ id, room_id: roomId }], visit.ledger.now + ABANDONED_AFTER);
    return cleanName(upload.name);
  });
  try {
    const content = await storeContent(app, id, upload);
    const thumbnail = await makeThumbnail(app, content);
    return await writeInRoom(app, caller, { roomId }, async (visit) => {
      requireMayPost(visit);
      const { tx, now } = visit.ledger;
      const retention = Math.ceil(app.settings.fileRetentionDays * DAY);
      const file: FileRow = {
        ...content,
        room_id: roomId,
        uploader_id: caller.id,
        name,
        has_thumb: thumbnail ? 1 : 0,
        expires_at: retention > 0 ? now + retention : null,
        inserted_at: now,
      };
      await keepUntil(app, tx, id, Math.min(now + UNATTACHED_LIFETIME, file.expires_at ?? Infinity));
      if (thumbnail) await saveChunk(tx, id, THUMBNAIL_POSITION, thumbnail);
      await tx.saveMany({ table: "files" }, [file]);
      return attachmentView(file);
    });
  } catch (error) {
    // If the store is down too, the upload's review clears up later.
    await discard(app, id).catch(() => {});
    throw error;
  }
}
