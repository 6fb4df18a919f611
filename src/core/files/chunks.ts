import type { Session } from "../../store/engine.js";
import { overwriting } from "../../store/overwriting.js";
import type { FileRow } from "../../store/tables/rooms.js";
import type { Tx } from "../app.js";

/** Small enough that the write of one delays no send noticeably. */
export const CHUNK_BYTES = 256 * 1024;
export const THUMBNAIL_POSITION = -1;
const CHUNKS_ERASED_AT_ONCE = 8;

/** Cuts a stream into pieces of `CHUNK_BYTES`, and a shorter last one. */
export async function* inChunks(source: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  // Copied as it comes, since a list of the pieces of a trickling upload would outweigh their bytes.
  let chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  for await (const piece of source) {
    for (let offset = 0; offset < piece.length; ) {
      const part = piece.subarray(offset, offset + CHUNK_BYTES - filled);
      chunk.set(part, filled);
      filled += part.length;
      offset += part.length;
      if (filled < CHUNK_BYTES) continue;
      yield chunk;
      chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      filled = 0;
    }
  }
  if (filled > 0) yield chunk.subarray(0, filled);
}

export async function saveChunk({ db }: Tx, fileId: string, position: number, data: Buffer): Promise<void> {
  await db.insertInto("file_chunks").values({ file_id: fileId, position, data }).execute();
}

export async function readChunk(
  { db }: Session,
  fileId: string,
  position: number,
): Promise<Buffer | undefined> {
  const chunk = await db
    .selectFrom("file_chunks")
    .select("data")
    .where("file_id", "=", fileId)
    .where("position", "=", position)
    .executeTakeFirst();
  return chunk?.data;
}

/** Reads a chunk only when the one before is taken, and holds no connection in between. */
export async function* readChunks(
  session: Session,
  file: Pick<FileRow, "id" | "bytes">,
): AsyncGenerator<Buffer> {
  for (let position = 0; position * CHUNK_BYTES < file.bytes; position++) {
    const data = await readChunk(session, file.id, position);
    if (!data) throw new Error("The file was removed while it was being read.");
    yield data;
    await new Promise(setImmediate);
  }
}

/** Erases a few of a file's chunks, and resolves to whether there may be more. */
export async function eraseSomeChunks(tx: Tx, fileId: string): Promise<boolean> {
  const some = tx.db.selectFrom("file_chunks").select("position").where("file_id", "=", fileId);
  const { numDeletedRows } = await overwriting(tx, () =>
    tx.db
      .deleteFrom("file_chunks")
      .where("file_id", "=", fileId)
      .where("position", "in", some.limit(CHUNKS_ERASED_AT_ONCE))
      .executeTakeFirstOrThrow(),
  );
  return Number(numDeletedRows) === CHUNKS_ERASED_AT_ONCE;
}
