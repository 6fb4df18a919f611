import type { RoomRow } from "../../store/tables/rooms.js";
import { type App, perApp } from "../app.js";

const lastIssued = perApp(() => ({ seq: 0 }));

/**
 * Raises a room's counter, which the caller has locked. The counter never runs behind the clock in
 * microseconds, so one number is a row's exact place in its room, its time, and its age among other rooms.
 */
export function nextSeq(app: App, room: RoomRow): number {
  const last = lastIssued(app);
  last.seq = Math.max(last.seq + 1, app.clock.now() * 1000);
  room.seq = Math.max(room.seq + 1, last.seq);
  return room.seq;
}
