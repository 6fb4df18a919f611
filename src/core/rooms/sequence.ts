import type { RoomRow } from "../../store/tables/rooms.js";
import { type App, perApp } from "../app.js";

/**
 * Keeps up with other nodes' messages, so that later ones count as younger even where this node's clock
 * is behind. Get it once at start-up, so that it hears every one.
 */
export const lastIssued = perApp((app) => {
  const last = { seq: 0 };
  app.events.listen((event) => {
    if (event.kind === "message" && event.seq > last.seq) last.seq = event.seq;
  });
  return last;
});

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
