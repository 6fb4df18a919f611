import type { Session } from "../../store/engine.js";
import type { App, Tx } from "../app.js";
import { SECOND } from "../clock.js";
import { followRooms, isKept } from "../rooms/follow-rooms.js";
import { BLOCK, Counts, GROUP, series, seriesOfRows, stretchAt } from "./tallies.js";

const BLOCK_ROWS = 500;
const GROUP_BLOCKS = 32;
/** The newest rows stay out of the blocks, because their deliveries are the ones that still change. */
const FRESH_ROWS = 250;

function roomsWithFullBlock(app: App, { db, dialect }: Session, roomIds: string[]) {
  return db
    .selectFrom("rooms")
    .select(["id", "tallied_seq"])
    .where(dialect.oneOf("id", roomIds))
    .where(isKept(app.clock.now()))
    .whereRef("rooms.seq", ">", "tallied_seq")
    .where(
      (eb) =>
        eb
          .selectFrom("messages")
          .select("messages.seq")
          .whereRef("room_id", "=", "rooms.id")
          .whereRef("messages.seq", ">", "tallied_seq")
          .orderBy("messages.seq")
          .limit(1)
          .offset(BLOCK_ROWS + FRESH_ROWS),
      "is not",
      null,
    )
    .execute();
}

async function addBlock(app: App, tx: Tx, roomId: string): Promise<void> {
  const [room] = await roomsWithFullBlock(app, tx, [roomId]);
  if (!room) return;
  const rows = await tx.db
    .selectFrom("messages")
    .select(["id", "seq"])
    .where("room_id", "=", roomId)
    .where("seq", ">", room.tallied_seq)
    .orderBy("seq")
    .limit(BLOCK_ROWS)
    .execute();
  const ids = rows.map(({ id }) => id);
  const counts = new Counts([[series.blocks, 1]]);
  for (const { series } of await seriesOfRows(tx, ids)) counts.add(series);

  const block = { room_id: roomId, first_seq: room.tallied_seq + 1, last_seq: rows.at(-1)?.seq as number };
  const group = await stretchAt(tx, roomId, GROUP, block.first_seq);
  const groupStart = group && group.count < GROUP_BLOCKS ? group.first_seq : block.first_seq;
  await counts.saveTo(tx, { ...block, level: BLOCK });
  await counts.saveTo(tx, { ...block, level: GROUP, first_seq: groupStart });
  await tx.db.updateTable("rooms").set({ tallied_seq: block.last_seq }).where("id", "=", roomId).execute();
}

export async function tallyRooms(app: App, roomIds: string[], stopping?: AbortSignal): Promise<void> {
  for (const { id } of await roomsWithFullBlock(app, app.reader, roomIds)) {
    do {
      if (stopping?.aborted) return;
      await app.queue.write((tx) => addBlock(app, tx, id));
    } while ((await roomsWithFullBlock(app, app.reader, [id])).length > 0);
  }
}

/** Only speed depends on this job: rows that it has not reached are counted one by one. */
export const tallyNewRows = followRooms("tally-new-rows", 5 * SECOND, tallyRooms);
