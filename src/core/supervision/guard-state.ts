import type { RoomRow } from "../../store/tables/rooms.js";
import type { Ledger } from "../rooms/ledger.js";
import type { LoopMemory } from "./loop-detector.js";

/** Agents whose wake-ups of each other are held. */
export interface HeldLoop {
  /** See `shortId`. */
  agents: string[];
  /** The `seq` of the message that gave it away. */
  seq: number;
}

/** The `guard` column of a room. Every send rewrites it, so it stays small. */
export interface Guard extends LoopMemory {
  loops?: HeldLoop[];
  /** What budgets count. */
  tokens?: number;
  messages?: number;
  /** The latest message of substance, if it went from an agent to agents alone. */
  handoff?: string;
  /** When a question was last answered, which is when an agent that waited for it can go on. */
  answeredAt?: number;
  /** The latest nudges: each an agent and the message that it was silent on. */
  nudged?: string[];
  /** When each agent that left while stopped was stopped, by its id. */
  stopsOfAbsent?: Record<string, number>;
  /** The room has inbox items, and any change may end their cause. */
  hasItems?: true;
}

/** The random tail of an id, which is enough to tell one room's members apart. */
export const shortId = (id: string): string => id.slice(-8);

const parsedGuards = new WeakMap<object, Guard>();

/** Parsed once for each time that the row is read from the store. */
export function guardOf(room: Pick<RoomRow, "guard">): Guard {
  let guard = parsedGuards.get(room);
  if (!guard) {
    guard = JSON.parse(room.guard) as Guard;
    parsedGuards.set(room, guard);
  }
  return guard;
}

/** The guard of a locked room, to be changed in place. */
export function editGuard(ledger: Ledger, room: RoomRow): Guard {
  ledger.changedRooms.add(room);
  return guardOf(room);
}

/** Encodes each changed guard once for a whole batch. */
export function sealGuards(ledger: Ledger): void {
  for (const room of ledger.changedRooms) {
    const guard = parsedGuards.get(room);
    if (guard) room.guard = JSON.stringify(guard);
  }
}
