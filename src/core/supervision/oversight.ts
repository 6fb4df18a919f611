import type { App } from "../app.js";
import { notFound } from "../errors.js";
import { type ActorName, requireActor } from "../identity/actors.js";
import { type Caller, writeAs } from "../identity/caller.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { withRoom } from "../rooms/room-writes.js";
import { activeMember, type Member, type Roster } from "../rooms/roster.js";
import { reportingAgents } from "./audience.js";

/** A participant, or the owner of agents in a room that has no person in it. */
export interface Standing {
  /** The seats that give the caller a say: their own, or their agents'. */
  seats: Member[];
  isOutside: boolean;
}

export function requireStanding(roster: Roster, caller: Caller): Standing {
  const member = activeMember(roster, caller.id);
  const seats = member ? [member] : reportingAgents(roster).filter(({ owner_id }) => owner_id === caller.id);
  if (seats.length === 0) throw notFound("Chat room");
  return { seats, isOutside: !member };
}

export interface Overseer extends Standing {
  actor: ActorName;
}

export function overseeRoom<Result>(
  app: App,
  caller: Caller,
  roomId: string,
  action: (ledger: Ledger, room: OpenRoom, overseer: Overseer) => Result | Promise<Result>,
): Promise<Result> {
  return writeAs(app, caller, (tx) =>
    withRoom(app, tx, { roomId }, async (ledger, room) =>
      action(ledger, room, {
        ...requireStanding(room.roster, caller),
        actor: await requireActor(tx, caller.id),
      }),
    ),
  );
}
