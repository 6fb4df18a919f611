/**
 * A room's older rows are cut into blocks, and blocks are gathered into groups. Each has a stored count for
 * every series, so a list can be counted and skipped through without reading its rows. Rows after the
 * room's `tallied_seq` are in no block, which is why new messages and their marks never touch a tally.
 */
import { sql } from "kysely";
import type { MessageType } from "../../contract/messages.js";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { DeliveryRow, MessageRow, RoomRow, TallyRow } from "../../store/tables/rooms.js";
import { groupBy } from "../collections.js";
import type { DeliveryChange } from "../deliveries/save-deliveries.js";
import { mentionedIn } from "./stored-message.js";

export const BLOCK = 0;
export const GROUP = 1;

export const QUEUE_STATES = ["held", "pending", "delivered", "processing", "processed", "failed"] as const;
export type QueueState = (typeof QUEUE_STATES)[number];

/** The names of the sets of rows that are counted. */
export const series = {
  /** Counts blocks, not rows, so every block and group has it. */
  blocks: "blocks",
  type: (type: MessageType): string => `type ${type}`,
  textBy: (actorId: string): string => `text ${actorId}`,
  eventsBy: (actorId: string): string => `events ${actorId}`,
  mentioning: (actorId: string): string => `mentioning ${actorId}`,
  queue: (agentId: string, state: QueueState): string => `${state} ${agentId}`,
};

/** An event's metadata can be large, and decides no series. */
export const metadataOfText = sql<string>`case when type = 'text' then metadata else '{}' end`;

export function seriesOfMessage(row: Pick<MessageRow, "type" | "sender_id" | "metadata">): string[] {
  const { type, sender_id } = row;
  if (type === "participant") return [series.type(type)];
  if (type !== "text") return [series.type(type), series.eventsBy(sender_id)];
  const others = mentionedIn(row).filter((id) => id !== sender_id);
  return [series.type(type), series.textBy(sender_id), ...others.map(series.mentioning)];
}

export function seriesOfDelivery(delivery: Pick<DeliveryRow, "agent_id" | "status" | "withheld">): string {
  return series.queue(delivery.agent_id, delivery.withheld === "held" ? "held" : delivery.status);
}

/** A block or a group: the rows of a room from `first_seq` to `last_seq`. */
export type Stretch = Omit<TallyRow, "series" | "count">;

const latestStretch = prepare<{ roomId: string; level: number; seq: number }>()((db, args) =>
  db
    .selectFrom("log_tallies")
    .selectAll()
    .where("room_id", "=", args.roomId)
    .where("level", "=", args.level)
    .where("series", "=", series.blocks)
    .where("first_seq", "<=", args.seq)
    .orderBy("first_seq", "desc")
    .limit(1),
);

/** The last block or group that starts at or before `seq`. Its `count` is of blocks. */
export async function stretchAt(
  session: Session,
  roomId: string,
  level: number,
  seq: number,
): Promise<TallyRow | undefined> {
  return (await session.run(latestStretch, { roomId, level, seq }))[0];
}

const addToTally = prepare<TallyRow>()((db, { room_id, level, series, first_seq, last_seq, count }) =>
  db
    .insertInto("log_tallies")
    .values({ room_id, level, series, first_seq, last_seq, count })
    .onConflict((conflict) =>
      conflict
        .columns(["room_id", "level", "series", "first_seq"])
        .doUpdateSet({ count: sql`log_tallies.count + excluded.count`, last_seq: sql`excluded.last_seq` }),
    ),
);

/** Amounts to add, by series. */
export class Counts extends Map<string, number> {
  add(name: string, amount = 1): void {
    this.set(name, (this.get(name) ?? 0) + amount);
  }

  async saveTo(tx: Session, stretch: Stretch): Promise<void> {
    const changed = [...this].filter(([, count]) => count !== 0);
    await Promise.all(changed.map(([series, count]) => tx.run(addToTally, { ...stretch, series, count })));
  }
}

interface Change {
  row: Pick<MessageRow, "room_id" | "seq">;
  series: string;
  amount: number;
}

async function applyChanges(tx: Session, changes: Change[]): Promise<void> {
  changes.sort((a, b) => a.row.room_id.localeCompare(b.row.room_id) || a.row.seq - b.row.seq);
  for (const level of [BLOCK, GROUP]) {
    const touched = new Map<Stretch, Counts>();
    let stretch: Stretch | undefined;
    for (const { row, series, amount } of changes) {
      if (stretch?.room_id !== row.room_id || row.seq > stretch.last_seq) {
        stretch = (await stretchAt(tx, row.room_id, level, row.seq)) as Stretch;
        touched.set(stretch, new Counts());
      }
      touched.get(stretch)?.add(series, amount);
    }
    await Promise.all([...touched].map(([stretch, counts]) => counts.saveTo(tx, stretch)));
  }
}

/** Saves how these deliveries have moved between series. */
export async function moveQueueTallies(
  tx: Session,
  rooms: ReadonlyMap<string, { row: RoomRow }>,
  changes: readonly DeliveryChange[],
): Promise<void> {
  const moves = changes
    .filter(({ row }) => row.seq <= (rooms.get(row.room_id)?.row.tallied_seq ?? -1))
    .flatMap(({ row, before }) => [
      { row, series: seriesOfDelivery(before), amount: -1 },
      { row, series: seriesOfDelivery(row), amount: 1 },
    ]);
  if (moves.length > 0) await applyChanges(tx, moves);
}

/** Each series that these messages and their deliveries are in. Reads no content and no event's metadata. */
async function seriesOfRows(
  { db, dialect }: Session,
  ids: string[],
): Promise<(Omit<Change, "amount"> & { isTallied: boolean })[]> {
  const [messages, deliveries] = await Promise.all([
    db
      .selectFrom("messages")
      .select(["id", "room_id", "seq", "type", "sender_id"])
      .select(metadataOfText.as("metadata"))
      .select(sql<number>`(select tallied_seq from rooms where rooms.id = room_id)`.as("tallied_seq"))
      .where(dialect.oneOf("id", ids))
      .execute(),
    db
      .selectFrom("deliveries")
      .select(["message_id", "agent_id", "status", "withheld"])
      .where(dialect.oneOf("message_id", ids))
      .execute(),
  ]);
  const deliveriesOf = groupBy(deliveries, (delivery) => delivery.message_id);
  return messages.flatMap((row) =>
    [...seriesOfMessage(row), ...(deliveriesOf.get(row.id) ?? []).map(seriesOfDelivery)].map((series) => ({
      row,
      series,
      isTallied: row.seq <= row.tallied_seq,
    })),
  );
}

/** Call before deleting these messages. */
export async function removeFromTallies(tx: Session, ids: string[]): Promise<void> {
  const tallied = (await seriesOfRows(tx, ids)).filter(({ isTallied }) => isTallied);
  await applyChanges(
    tx,
    tallied.map(({ row, series }) => ({ row, series, amount: -1 })),
  );
}
