/**
 * An import is too large for one transaction. It fills a room that has no participant and is already marked
 * for deletion, a while ahead. One last write lifts the mark and seats the owner; after any failure, a crash
 * included, nobody has seen the room and the purge takes it.
 */
import { limits } from "../../contract/limits.js";
import type { MessageRow, RoomRow } from "../../store/tables/rooms.js";
import type { App, Tx } from "../app.js";
import { HOUR } from "../clock.js";
import { ApiError, invalid, unavailable } from "../errors.js";
import { requireFileSize } from "../files/size.js";
import { type Caller, writeAs } from "../identity/caller.js";
import { inTurn } from "../long-work.js";
import { tallyRooms } from "../messages/tally-blocks.js";
import { seatMember } from "../rooms/membership.js";
import { withRoom } from "../rooms/room-writes.js";
import { newRoomRow } from "../rooms/rooms.js";
import { indexRooms } from "../search/indexing.js";
import { clip } from "../text.js";
import { ExportFileReader } from "./file-reader.js";
import { ImportedRows } from "./imported-rows.js";
import { RowOrder } from "./row-order.js";

const ABANDONED_AFTER = HOUR;

export interface ImportedFile {
  content: AsyncIterable<Uint8Array>;
  /** The size that the client announced, which lets too large a file be refused before it is sent. */
  bytes: number;
  /** Aborts when nobody waits for the answer, who would then not know that the room exists. */
  abandoned: AbortSignal;
}

function unfinished(app: App, { db }: Tx, roomId: string) {
  return db.updateTable("rooms").where("id", "=", roomId).where("deleted_at", ">", app.clock.now());
}

/** Changes the room, unless it is overdue: the purge may then have begun. */
async function advance(app: App, tx: Tx, roomId: string, changes: Partial<RoomRow> = {}): Promise<void> {
  const { numUpdatedRows } = await unfinished(app, tx, roomId)
    .set({ deleted_at: app.clock.now() + ABANDONED_AFTER, ...changes })
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) throw new ApiError(408, "upload_abandoned", "The import stalled for too long.");
}

async function refuseRepeatedIds({ reader }: App, rows: MessageRow[], firstIndex: number): Promise<void> {
  const ids = rows.map(({ id }) => id);
  const stored = await reader.db
    .selectFrom("messages")
    .select("id")
    .where(reader.dialect.oneOf("id", ids))
    .execute();
  const seen = new Set(stored.map(({ id }) => id));
  for (const [index, id] of ids.entries()) {
    if (seen.has(id)) throw invalid(`/messages/${firstIndex + index}/id`, "is also the id of an earlier row");
    seen.add(id);
  }
}

function cleanTitle(title: string | undefined): string | null {
  const line = clip(title?.trim() ?? "", limits.title_characters).replace(/[\r\n\uFFFD]+/g, " ");
  return line.trim() || null;
}

async function storeRows(app: App, caller: Caller, roomId: string, file: ImportedFile): Promise<void> {
  const reader = new ExportFileReader();
  const converter = new ImportedRows(app, roomId);
  const order = new RowOrder(app.reader, roomId);
  let count = 0;
  let lastPostedSeq = 0;
  for await (const entries of reader.batches(file.content)) {
    const rows = entries.map((entry, index) => converter.convert(entry, `/messages/${count + index}`));
    await refuseRepeatedIds(app, rows, count);
    await order.place(rows);
    const saveStandIns = converter.standIns.takeUnsaved();
    await inTurn(app, () =>
      writeAs(app, caller, async (tx) => {
        await advance(app, tx, roomId);
        await saveStandIns(tx);
        await tx.saveMany({ table: "messages" }, rows);
      }),
    );
    count += rows.length;
    const posted = rows.filter(({ type }) => type !== "participant" && type !== "system");
    lastPostedSeq = Math.max(lastPostedSeq, ...posted.map(({ seq }) => seq));
  }
  // Until now the counter was 0, which kept the jobs that index and tally in order of `seq` away.
  await app.queue.write((tx) =>
    advance(app, tx, roomId, {
      seq: order.highest,
      title: cleanTitle(reader.title),
      last_message_at: Math.floor(lastPostedSeq / 1000) || null,
    }),
  );
}

/** Resolves to the id of a new room of the caller's, which is by then complete and searchable. */
export async function importRoom(app: App, caller: Caller, file: ImportedFile): Promise<string> {
  requireFileSize(file.bytes, limits.import_bytes);
  const room = { ...newRoomRow(app, {}), deleted_at: app.clock.now() + ABANDONED_AFTER };
  await writeAs(app, caller, (tx) => tx.saveMany({ table: "rooms" }, [room]));
  try {
    await storeRows(app, caller, room.id, file);
    await tallyRooms(app, [room.id], file.abandoned);
    await indexRooms(app, [room.id], file.abandoned);
    await writeAs(app, caller, async (tx) => {
      if (file.abandoned.aborted) throw unavailable("The import was cut short. Send the file again.");
      await advance(app, tx, room.id, { deleted_at: null, updated_at: app.clock.now() });
      await withRoom(app, tx, { roomId: room.id }, (ledger, open) =>
        seatMember(ledger, open, caller, "owner", caller.id),
      );
    });
    return room.id;
  } catch (error) {
    // If the store is down too, the room falls due by itself.
    await app.queue
      .write((tx) => unfinished(app, tx, room.id).set({ deleted_at: app.clock.now() }).execute())
      .catch(() => {});
    throw error;
  }
}
