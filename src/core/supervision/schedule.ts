import type { SaveTarget } from "../../store/engine.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import { MINUTE, SECOND } from "../clock.js";
import type { Ledger } from "../rooms/ledger.js";
import { settingsOf } from "../rooms/room-settings.js";
import { guardOf } from "./guard-state.js";

export const LONGEST_INTERVAL = 2 * MINUTE;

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

/** For a write that may need a person at once, such as parking a message or lowering a threshold. */
export function reviewAtOnce(room: RoomRow): void {
  urgentRooms.add(room);
}

/** Any write may start a stall or end one. Most find a review already set, and write nothing here. */
export function scheduleReviews({ rooms, now, tx }: Ledger): Promise<void> {
  const sooner: RoomRow[] = [];
  for (const { row } of rooms.values()) {
    const time = guardOf(row).hasItems || urgentRooms.has(row) ? now : now + reviewInterval(row);
    if (time < (row.review_at ?? Infinity)) sooner.push(Object.assign(row, { review_at: time }));
  }
  return tx.saveMany(reviewTarget, sooner);
}
