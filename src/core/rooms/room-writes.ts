import type { Role } from "../../contract/rooms.js";
import type { Outcome } from "../../store/write-queue.js";
import { type App, perApp, type Tx } from "../app.js";
import { ApiError, conflict, forbidden, notFound, unauthorized } from "../errors.js";
import { type Caller, checkCredentials, writeAs } from "../identity/caller.js";
import { Ledger, type Needs, type OpenRoom } from "./ledger.js";
import { retainedBy } from "./retained.js";
import { activeMember, type Member } from "./roster.js";

/** A locked room, and the member who is acting in it. */
export interface Visit {
  ledger: Ledger;
  room: OpenRoom;
  member: Member;
}

interface RoomJob {
  caller: Caller;
  needs: Needs;
  rule(visit: Visit): unknown;
}

function enter(ledger: Ledger, caller: Caller, roomId: string): Visit {
  const room = ledger.rooms.get(roomId);
  const member = room && activeMember(room.roster, caller.id);
  if (!room || !member) throw notFound("Chat room");
  return { ledger, room, member };
}

const batchRunner = perApp((app) => async (tx: Tx, jobs: RoomJob[]): Promise<Outcome[]> => {
  const credentialIds = jobs.map((job) => job.caller.credentialId);
  const needs = jobs.map((job) => job.needs);
  const [isLive, ledger] = await Promise.all([
    checkCredentials(app, tx, credentialIds, retainedBy(app, tx)?.expiries),
    Ledger.open(app, tx, needs),
  ]);
  const outcomes = jobs.map(({ caller, needs, rule }): Outcome => {
    try {
      if (!isLive(caller.credentialId)) throw unauthorized();
      return { ok: true, value: rule(enter(ledger, caller, needs.roomId)) };
    } catch (error) {
      // Anything but a refusal may have left the ledger half changed, so it must undo the batch.
      if (error instanceof ApiError) return { ok: false, error };
      throw error;
    }
  });
  await ledger.flush();
  return outcomes;
});

/** The fast path, for sends, events and marks: `rule` runs in memory, among all others of the same commit. */
export function batchInRoom<Result>(
  app: App,
  caller: Caller,
  needs: Needs,
  rule: (visit: Visit) => Result,
): Promise<Result> {
  return app.queue.batch(batchRunner(app), { caller, needs, rule });
}

/** Locks a room for an action that needs no seat in it. A deleted room does not exist. */
export async function withRoom<Result>(
  app: App,
  tx: Tx,
  needs: Needs,
  action: (ledger: Ledger, room: OpenRoom) => Result | Promise<Result>,
): Promise<Result> {
  const ledger = await Ledger.open(app, tx, [needs]);
  const room = ledger.rooms.get(needs.roomId);
  if (!room || room.row.deleted_at !== null) throw notFound("Chat room");
  const result = await action(ledger, room);
  await ledger.flush();
  return result;
}

/** A participant's write that may run queries of its own. */
export function writeInRoom<Result>(
  app: App,
  caller: Caller,
  needs: Needs,
  action: (visit: Visit) => Result | Promise<Result>,
): Promise<Result> {
  return writeAs(app, caller, (tx) =>
    withRoom(app, tx, needs, (ledger) => action(enter(ledger, caller, needs.roomId))),
  );
}

const rank: Record<Role, number> = { member: 0, admin: 1, owner: 2 };

export function holdsRole(member: Pick<Member, "role">, role: Role): boolean {
  return rank[member.role] >= rank[role];
}

export function requireRole(member: Pick<Member, "role">, role: Role, deed: string): void {
  if (!holdsRole(member, role)) {
    throw forbidden(`Only the room's ${role === "owner" ? "owner" : "owner or an admin"} can ${deed}.`);
  }
}

export function requireOpen({ row }: OpenRoom): void {
  if (row.status === "archived") throw conflict("This room is archived.", "room_archived");
}

export function requireMayPost({ room, member }: Visit): void {
  // Band's SDKs look for the words "execution is stopped".
  if (member.stopped_at !== null) throw forbidden("This agent's execution is stopped in this room.");
  requireOpen(room);
}
