import { sql } from "kysely";
import { overwriting } from "../../store/overwriting.js";
import type { Tx } from "../app.js";
import { eraseMessages } from "../messages/amend.js";
import type { Size } from "../messages/chunks.js";

/** What one commit erases, so that the sends beside it wait for a few milliseconds at most. */
export const CHUNK: Size = { rows: 100, bytes: 512 * 1024 };

/** Erases a chunk of a room's oldest rows, or of those at `seqs`. Resolves to whether it found any. */
export async function eraseSomeRows(tx: Tx, roomId: string, seqs?: number[]): Promise<boolean> {
  let oldest = tx.db
    .selectFrom("messages")
    .select(["id", sql<number>`octet_length(content) + octet_length(metadata)`.as("bytes")])
    .where("room_id", "=", roomId);
  if (seqs) oldest = oldest.where(tx.dialect.oneOf("seq", seqs));
  const ids: string[] = [];
  let total = 0;
  for (const { id, bytes } of await oldest.orderBy("seq").limit(CHUNK.rows).execute()) {
    if (total >= CHUNK.bytes) break;
    ids.push(id);
    total += bytes;
  }
  if (ids.length > 0) await overwriting(tx, () => eraseMessages(tx, ids));
  return ids.length > 0;
}
