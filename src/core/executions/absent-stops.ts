import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import type { Member } from "../rooms/roster.js";
import { editGuard, guardOf } from "../supervision/guard-state.js";

// A stop is kept on the agent's seat. Agents can take a seat away and give a new one, and only a person may
// lift a stop, so the room keeps it in between.

export function keepStop(ledger: Ledger, room: OpenRoom, { id, stopped_at }: Member): void {
  if (stopped_at === null) return;
  const guard = editGuard(ledger, room.row);
  guard.stopsOfAbsent = { ...guard.stopsOfAbsent, [id]: stopped_at };
}

/** The `stopped_at` of a new seat. */
export function takeKeptStop(ledger: Ledger, room: OpenRoom, actorId: string): number | null {
  const { [actorId]: stoppedAt, ...others } = guardOf(room.row).stopsOfAbsent ?? {};
  if (stoppedAt === undefined) return null;
  editGuard(ledger, room.row).stopsOfAbsent = others;
  return stoppedAt;
}

export function liftKeptStops(ledger: Ledger, room: OpenRoom): void {
  editGuard(ledger, room.row).stopsOfAbsent = undefined;
}
