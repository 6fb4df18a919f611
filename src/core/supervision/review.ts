import { setImmediate as nextTurn } from "node:timers/promises";
import type { RoomRow } from "../../store/tables/rooms.js";
import type { App, Tx } from "../app.js";
import { SECOND } from "../clock.js";
import type { Job } from "../jobs.js";
import { Ledger, type OpenRoom } from "../rooms/ledger.js";
import { readRoster } from "../rooms/roster.js";
import { assess } from "./assessment.js";
import { editGuard, guardOf } from "./guard-state.js";
import { liftLoops } from "./holds.js";
import { areInLine, syncItems } from "./items.js";
import { desertedLoops } from "./loop-guard.js";
import { sendNudge } from "./nudge.js";
import { releaseAll } from "./release.js";
import { type Booking, claimReviews, rebook, reviewInterval } from "./schedule.js";

const ROOMS_PER_COMMIT = 4;

/** Brings a room's items in line with what is true under its lock, and books its next review. */
async function updateRoom(app: App, tx: Tx, roomId: string): Promise<void> {
  const ledger = await Ledger.open(app, tx, [{ roomId }]);
  const room = ledger.rooms.get(roomId);
  if (!room || room.row.deleted_at !== null) return;
  const deserted = desertedLoops(room);
  if (deserted.length > 0) liftLoops(ledger, room, deserted);

  const { items, findings, nudges, nextAt } = await assess(tx, ledger.now, room);
  await syncItems(ledger, room, items, findings);
  editGuard(ledger, room.row).hasItems = findings.length > 0 || undefined;
  for (const nudge of nudges) sendNudge(ledger, room, nudge);
  await ledger.flush();
  const wrote = ledger.newMessages.length > 0;
  const review_at = wrote ? Math.min(nextAt ?? Infinity, ledger.now + reviewInterval(room.row)) : nextAt;
  await tx.db.updateTable("rooms").set({ review_at }).where("id", "=", roomId).execute();
}

/** Reads a room without its lock. Resolves to its next review, or to nothing if its items must change first. */
async function lookAt(app: App, row: RoomRow): Promise<Booking | undefined> {
  if (row.deleted_at !== null) return { row, nextAt: null };
  const room: OpenRoom = { row, roster: await readRoster(app.reader, row.id) };
  await releaseAll(app, room);
  const { items, findings, nudges, nextAt } = await assess(app.reader, app.clock.now(), room);
  const isFlagRight = Boolean(guardOf(row).hasItems) === findings.length > 0;
  const isAsItShouldBe = isFlagRight && areInLine(items, findings) && nudges.length === 0;
  return isAsItShouldBe && desertedLoops(room).length === 0 ? { row, nextAt } : undefined;
}

async function review(app: App, rows: readonly RoomRow[]): Promise<void> {
  // Its claim lapses, and the room comes up again.
  const passOver = (err: unknown): undefined => void app.log.warn({ err }, "A room could not be reviewed");
  const bookings: Booking[] = [];
  const changed: string[] = [];
  for (const row of rows) {
    const booking = await lookAt(app, row).catch(passOver);
    if (booking) bookings.push(booking);
    else changed.push(row.id);
    // On SQLite no query gives way to other work.
    await nextTurn();
  }
  await rebook(app, bookings);
  while (changed.length > 0) {
    const ids = changed.splice(0, ROOMS_PER_COMMIT);
    await Promise.all(ids.map((id) => app.queue.write((tx) => updateRoom(app, tx, id)).catch(passOver)));
  }
}

/**
 * Looks only at rooms that were written to, or whose deadline has come, and takes the write lock only
 * for those whose items change.
 */
export const reviewRooms: Job = {
  name: "review-rooms",
  everyMs: SECOND,
  async run(app, stopping) {
    const dueBy = app.clock.now();
    while (!stopping.aborted) {
      const rows = await claimReviews(app, dueBy);
      if (rows.length === 0) return;
      await review(app, rows);
    }
  },
};
