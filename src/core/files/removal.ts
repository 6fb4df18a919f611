import type { ExpressionBuilder } from "kysely";
import type { SaveTarget, Session } from "../../store/engine.js";
import type { Tables } from "../../store/tables/index.js";
import type { FileRow } from "../../store/tables/rooms.js";
import type { Tx } from "../app.js";
import { eraseSomeChunks } from "./chunks.js";

const reviewTarget: SaveTarget<"file_reviews"> = {
  table: "file_reviews",
  onConflict: { key: ["file_id"], update: ["due_at"] },
};

export function scheduleReviews(
  tx: Tx,
  files: readonly Pick<FileRow, "id" | "room_id">[],
  time: number,
): Promise<void> {
  const reviews = files.map(({ id, room_id }) => ({ file_id: id, room_id, due_at: time }));
  return tx.saveMany(reviewTarget, reviews);
}

async function endReview({ db }: Tx, fileId: string): Promise<void> {
  await db.deleteFrom("file_reviews").where("file_id", "=", fileId).execute();
}

/** Erases part of a file's bytes, and resolves to whether any are left. The review ends with the last. */
export async function eraseSomeBytes(tx: Tx, fileId: string): Promise<boolean> {
  const more = await eraseSomeChunks(tx, fileId);
  if (!more) await endReview(tx, fileId);
  return more;
}

function isUnattached({ not, exists, selectFrom }: ExpressionBuilder<Tables, "files">) {
  return not(exists(selectFrom("attachments").select("file_id").whereRef("file_id", "=", "files.id")));
}

/** Withdraws those of these files that no message carries. Their bytes go with the next review. */
async function releaseFiles(tx: Tx, fileIds: readonly string[]): Promise<void> {
  if (fileIds.length === 0) return;
  const released = await tx.db
    .deleteFrom("files")
    .where(tx.dialect.oneOf("id", fileIds))
    .where(isUnattached)
    .returning(["id", "room_id"])
    .execute();
  await scheduleReviews(tx, released, 0);
}

/** Call when messages are erased. A file goes with the last message that carries it. */
export async function detachFiles(tx: Tx, messageIds: readonly string[]): Promise<void> {
  const attachments = tx.db.deleteFrom("attachments").where(tx.dialect.oneOf("message_id", messageIds));
  const detached = await attachments.returning("file_id").execute();
  await releaseFiles(
    tx,
    detached.map(({ file_id }) => file_id),
  );
}

export async function findDueReview({ db }: Session, now: number): Promise<string | undefined> {
  const due = db.selectFrom("file_reviews").select("file_id").where("due_at", "<=", now);
  return (await due.orderBy("due_at").limit(1).executeTakeFirst())?.file_id;
}

/** One bounded step in settling the review that has been due longest. */
export async function reviewNextFile(tx: Tx, now: number): Promise<void> {
  const id = await findDueReview(tx, now);
  if (!id) return;
  await releaseFiles(tx, [id]);
  const file = await tx.db.selectFrom("files").selectAll().where("id", "=", id).executeTakeFirst();
  // An expired file keeps its row, so that a caller can be told why it is gone.
  if (!file || (file.expires_at ?? Infinity) <= now) await eraseSomeBytes(tx, id);
  else if (file.expires_at === null) await endReview(tx, id);
  else await scheduleReviews(tx, [file], file.expires_at);
}

const FILES_AT_ONCE = 200;

/**
 * Erases a bounded part of a deleted room's files, and resolves to whether it found anything.
 * Call it, in a new write each time, until it finds nothing.
 */
export async function eraseSomeFiles(tx: Tx, roomId: string): Promise<boolean> {
  const { db } = tx;
  const some = db.selectFrom("files").select("id").where("room_id", "=", roomId).limit(FILES_AT_ONCE);
  const files = await db.deleteFrom("files").where("id", "in", some).returning(["id", "room_id"]).execute();
  await scheduleReviews(tx, files, 0);
  const review = await db
    .selectFrom("file_reviews")
    .select("file_id")
    .where("room_id", "=", roomId)
    .limit(1)
    .executeTakeFirst();
  if (review) await eraseSomeBytes(tx, review.file_id);
  return review !== undefined;
}
