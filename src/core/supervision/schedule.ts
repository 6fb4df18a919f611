import { type Expression, sql } from "kysely";
import type { SaveTarget, Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import type { App, Tx } from "../app.js";
import { MINUTE, SECOND } from "../clock.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { settingsOf } from "../rooms/room-settings.js";
import { guardOf } from "./guard-state.js";

const LONGEST_INTERVAL = 2 * MINUTE;
/** Longer than any interval, so that a write during the review shows as an earlier `review_at`. */
const CLAIM = LONGEST_INTERVAL + MINUTE;
const ROOMS_PER_CLAIM = 50;

// Apart from the room's other columns, so that a send does not rewrite this one's index.
const reviewTarget: SaveTarget<"rooms"> = {
  table: "rooms",
  onConflict: { key: ["id"], update: ["review_at"] },
};

/** No stall and no failure can grow from nothing into an inbox item in less time than this. */
export function reviewInterval(room: Pick<RoomRow, "settings">): number {
  const { offline_after_seconds, silent_after_seconds, quiet_after_seconds } = settingsOf(room);
  const shortest = Math.min(offline_after_seconds, silent_after_seconds, quiet_after_seconds);
  return Math.min(shortest * SECOND, LONGEST_INTERVAL);
}

const urgentRooms = new WeakSet<RoomRow>();

/** For a write that may need a person at once, such as lowering a threshold. */
export function reviewAtOnce(room: RoomRow): void {
  urgentRooms.add(room);
}

/** Any write may start a stall or end one. Most find a review already booked, and write nothing here. */
export function scheduleReviews({ rooms, changedDeliveries, now, tx }: Ledger): Promise<void> {
  for (const { withheld, room_id } of changedDeliveries) {
    if (withheld === "parked") reviewAtOnce((rooms.get(room_id) as OpenRoom).row);
  }
  const sooner: RoomRow[] = [];
  for (const { row } of rooms.values()) {
    const time = urgentRooms.delete(row) || guardOf(row).hasItems ? now : now + reviewInterval(row);
    if (time < (row.review_at ?? Infinity)) sooner.push(Object.assign(row, { review_at: time }));
  }
  return tx.saveMany(reviewTarget, sooner);
}

const reviewStallsOf = prepare<{ agentId: string; now: number }>()((db, { agentId, now }) => {
  const stalls = db.selectFrom("inbox_items").select("room_id").where("cause", "is not", null);
  return db
    .updateTable("rooms")
    .set({ review_at: now })
    .where("id", "in", stalls.where("agent_id", "=", agentId));
});

/** A socket that opens or closes changes the cause of its agent's stalls. */
export async function reviewAfterPresence(tx: Tx, agentId: string, now: number): Promise<void> {
  await tx.run(reviewStallsOf, { agentId, now });
}

const dueRooms = (db: Session["db"], dueBy: number | Expression<number>) =>
  db.selectFrom("rooms").select("id").where("review_at", "<=", dueBy).orderBy("review_at");

const anyDue = prepare<{ dueBy: number }>()((db, { dueBy }) => dueRooms(db, dueBy).limit(sql.lit(1)));

/** Takes rooms for this node to review. If it dies, they fall due again when the claim lapses. */
export async function claimReviews(app: App, dueBy: number): Promise<RoomRow[]> {
  if ((await app.reader.run(anyDue, { dueBy })).length === 0) return [];
  return app.queue.write(({ db }) =>
    db
      .updateTable("rooms")
      .set({ review_at: app.clock.now() + CLAIM })
      .where("id", "in", dueRooms(db, dueBy).limit(ROOMS_PER_CLAIM))
      .returningAll()
      .execute(),
  );
}

/** A room as it was claimed, and when it next needs a review. */
export interface Booking {
  row: RoomRow;
  nextAt: number | null;
}

const moveReview = prepare<{ id: string; claim: number; nextAt: number | null }>()(
  (db, { id, claim, nextAt }) =>
    db
      .updateTable("rooms")
      .set({ review_at: nextAt })
      .where("id", "=", id)
      .where((eb) => eb.or([eb("review_at", "=", claim), eb("review_at", ">", nextAt)])),
);

/** A write since the claim has booked a review of its own, which is never put off. */
export async function rebook(app: App, bookings: readonly Booking[]): Promise<void> {
  if (bookings.length === 0) return;
  await app.queue.write(async (tx) => {
    const moves = bookings.map(({ row, nextAt }) => ({ id: row.id, claim: row.review_at as number, nextAt }));
    // Near the end of a claim, a write finds it soon enough and leaves no trace.
    const certain = moves.filter(({ claim }) => claim > app.clock.now() + LONGEST_INTERVAL);
    await Promise.all(certain.map((move) => tx.run(moveReview, move)));
  });
}
