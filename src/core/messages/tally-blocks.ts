import { sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { App, Tx } from "../app.js";
import { SECOND } from "../clock.js";
import { inTurn } from "../long-work.js";
import { followRooms, isKept } from "../rooms/follow-rooms.js";
import {
  BLOCK,
  Counts,
  GROUP,
  metadataOfText,
  series,
  seriesOfDelivery,
  seriesOfMessage,
  stretchAt,
} from "./tallies.js";

const BLOCK_ROWS = 500;
const GROUP_BLOCKS = 32;
/** The newest rows stay out of the blocks, because their deliveries are the ones that still change. */
const FRESH_ROWS = 250;
const BLOCKS_PER_COMMIT = 3;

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

// Most of a block's rows are alike in all that decides their series, so the store hands over few.
const kindsOfRows = prepare<{ roomId: string; after: number }>()((db, { roomId, after }) =>
  db
    .selectFrom(
      db
        .selectFrom("messages")
        .select(["id", "seq", "type", "sender_id", metadataOfText.as("metadata")])
        .where("room_id", "=", roomId)
        .where("seq", ">", after)
        .orderBy("seq")
        .limit(sql.lit(BLOCK_ROWS))
        .as("block"),
    )
    .select(["type", "sender_id", "metadata", sql<number>`count(*)`.as("count")])
    .select([sql<number>`max(seq)`.as("last"), sql<string>`string_agg(id, ',')`.as("ids")])
    .groupBy(["type", "sender_id", "metadata"]),
);

const kindsOfDeliveries = prepare<{ ids: string[] }>()((db, { ids }, { oneOf }) =>
  db
    .selectFrom("deliveries")
    .select(["agent_id", "status", "withheld", sql<number>`count(*)`.as("count")])
    .where(oneOf("message_id", ids))
    .groupBy(["agent_id", "status", "withheld"]),
);

async function addBlock(app: App, tx: Tx, roomId: string): Promise<void> {
  const [room] = await roomsWithFullBlock(app, tx, [roomId]);
  if (!room) return;
  const kinds = await tx.run(kindsOfRows, { roomId, after: room.tallied_seq });
  const ids = kinds.flatMap((kind) => (kind.type === "text" ? kind.ids.split(",") : []));
  const counts = new Counts([[series.blocks, 1]]);
  for (const kind of kinds) for (const name of seriesOfMessage(kind)) counts.add(name, kind.count);
  for (const kind of await tx.run(kindsOfDeliveries, { ids })) counts.add(seriesOfDelivery(kind), kind.count);

  const last_seq = Math.max(...kinds.map(({ last }) => last));
  const block = { room_id: roomId, first_seq: room.tallied_seq + 1, last_seq };
  const group = await stretchAt(tx, roomId, GROUP, block.first_seq);
  const groupStart = group && group.count < GROUP_BLOCKS ? group.first_seq : block.first_seq;
  await counts.saveTo(tx, { ...block, level: BLOCK });
  await counts.saveTo(tx, { ...block, level: GROUP, first_seq: groupStart });
  await tx.db.updateTable("rooms").set({ tallied_seq: block.last_seq }).where("id", "=", roomId).execute();
}

export async function tallyRooms(app: App, roomIds: string[], stopping?: AbortSignal): Promise<void> {
  const fullAmong = async (session: Session, ids: string[]): Promise<string[]> =>
    (await roomsWithFullBlock(app, session, ids)).map(({ id }) => id);
  const waiting = await fullAmong(app.reader, roomIds);
  while (waiting.length > 0 && !stopping?.aborted) {
    const ids = waiting.splice(0, BLOCKS_PER_COMMIT);
    await inTurn(app, () =>
      app.queue.write(async (tx) => {
        for (const id of ids) await addBlock(app, tx, id);
      }),
    );
    waiting.unshift(...(await fullAmong(app.reader.behind, ids)));
  }
}

/** Only speed depends on this job: rows that it has not reached are counted one by one. */
export const tallyNewRows = followRooms("tally-new-rows", 5 * SECOND, tallyRooms);
