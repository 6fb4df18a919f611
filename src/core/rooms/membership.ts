import type { MemberStatus, Role } from "../../contract/rooms.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { ParticipantRow } from "../../store/tables/rooms.js";
import type { App, Tx } from "../app.js";
import { iso } from "../clock.js";
import { pushEvent } from "../events.js";
import { keepStop, takeKeptStop } from "../executions/absent-stops.js";
import { requireActor } from "../identity/actors.js";
import { onlineAmong } from "../identity/presence.js";
import { newId } from "../ids.js";
import { appendEvent } from "../messages/append.js";
import { redistributeItems } from "../supervision/items.js";
import { dropAssignments } from "../tasks/assignments.js";
import type { Ledger, OpenRoom } from "./ledger.js";
import { participantDetailsView, participantView, roomView } from "./room-views.js";
import { withRoom } from "./room-writes.js";
import { activeMembers, type Member } from "./roster.js";
import { nextSeq } from "./sequence.js";

export const usualStatus = ({ type }: Pick<ActorRow, "type">): MemberStatus =>
  type === "User" ? "active" : "inactive";

/** Tells a member that the room is open to them. */
export function grantAccess(ledger: Ledger, room: OpenRoom, member: Member): void {
  redistributeItems(ledger, room);
  const view = roomView(room.row);
  if (member.type === "User") {
    ledger.publish(pushEvent("user_rooms", member.id, "room_added", { users: view }));
  } else {
    ledger.publish(pushEvent("agent_rooms", member.id, "room_added", { agents: view }));
    ledger.publish({ kind: "resumed", agentId: member.id, roomId: room.row.id });
  }
}

/** Ends a member's subscriptions to the room, in order with everything else that happens there. */
export function withdrawAccess(ledger: Ledger, room: OpenRoom, member: Member): void {
  const { row } = room;
  redistributeItems(ledger, room);
  ledger.publish({ kind: "left", actorId: member.id, roomId: row.id, seq: nextSeq(ledger.app, row) });
  ledger.changedRooms.add(row);
  const view = { ...roomView(row), status: row.status, type: "direct" as const, removed_at: iso(ledger.now) };
  ledger.publish(
    member.type === "User"
      ? pushEvent("user_rooms", member.id, "room_removed", { users: view })
      : pushEvent("agent_rooms", member.id, "room_removed", { agents: view }),
  );
}

async function pushParticipant(
  ledger: Ledger,
  member: Member,
  event: "participant_added" | "participant_removed",
): Promise<void> {
  const users = participantDetailsView(ledger.app, member, await onlineAmong(ledger.tx, [member]));
  const agents = participantView(ledger.app, member);
  ledger.publish(pushEvent("room_participants", member.room_id, event, { users, agents }));
}

function recordMove(ledger: Ledger, room: OpenRoom, member: Member, action: "joined" | "left"): void {
  appendEvent(ledger, room, member, {
    type: "participant",
    content: `${member.name} ${action} the conversation`,
    metadata: {
      action,
      participant_id: member.id,
      participant_name: member.name,
      participant_type: member.type,
    },
  });
}

export async function seatMember(
  ledger: Ledger,
  room: OpenRoom,
  actor: Pick<ActorRow, "id" | "type">,
  role: Role,
  addedBy: string,
): Promise<Member> {
  await ledger.tx.saveMany({ table: "participants" }, [
    {
      id: newId(),
      room_id: room.row.id,
      actor_id: actor.id,
      role,
      status: usualStatus(actor),
      added_by: addedBy,
      stopped_at: takeKeptStop(ledger, room, actor.id),
      inserted_at: ledger.now,
      updated_at: ledger.now,
    },
  ]);
  await ledger.reloadRoster(room);
  const member = room.roster.get(actor.id) as Member;
  grantAccess(ledger, room, member);
  await pushParticipant(ledger, member, "participant_added");
  recordMove(ledger, room, member, "joined");
  return member;
}

export async function unseatMember(ledger: Ledger, room: OpenRoom, member: Member): Promise<void> {
  await ledger.tx.db.deleteFrom("participants").where("id", "=", member.execution_id).execute();
  keepStop(ledger, room, member);
  await ledger.reloadRoster(room);
  await pushParticipant(ledger, member, "participant_removed");
  if (member.status !== "blocked") withdrawAccess(ledger, room, member);
  recordMove(ledger, room, member, "left");
  await dropAssignments({ ledger, room, member });
}

export async function changeMembers(
  ledger: Ledger,
  room: OpenRoom,
  members: readonly Member[],
  changes: Partial<Pick<ParticipantRow, "role" | "status" | "stopped_at">>,
): Promise<void> {
  const { db, dialect } = ledger.tx;
  const ids = members.map((member) => member.execution_id);
  await db
    .updateTable("participants")
    .set({ ...changes, updated_at: ledger.now })
    .where(dialect.oneOf("id", ids))
    .execute();
  await ledger.reloadRoster(room);
  const online = await onlineAmong(ledger.tx, members);
  for (const member of members) {
    const users = participantDetailsView(ledger.app, { ...member, ...changes }, online);
    ledger.publish(pushEvent("room_participants", room.row.id, "participant_updated", { users }));
  }
}

export function isSoleOwner(room: OpenRoom, member: Member): boolean {
  const owners = activeMembers(room.roster).filter(({ role }) => role === "owner");
  return owners.length === 1 && owners[0]?.id === member.id;
}

/** Passes a room on: to the longest-standing person, admins first, else to the agent's owner, else to an agent. */
async function appointHeir(
  ledger: Ledger,
  room: OpenRoom,
  leaver: Member,
  fallbackId?: string,
): Promise<void> {
  const others = activeMembers(room.roster).filter(({ id }) => id !== leaver.id);
  const people = others.filter(({ type }) => type === "User");
  const heir = people.find(({ role }) => role === "admin") ?? people[0];
  const outsiderId = fallbackId ?? leaver.owner_id;
  if (!heir && outsiderId && !room.roster.has(outsiderId)) {
    await seatMember(ledger, room, await requireActor(ledger.tx, outsiderId), "owner", outsiderId);
  } else {
    await changeMembers(ledger, room, heir ? [heir] : others.slice(0, 1), { role: "owner" });
  }
}

/**
 * Takes an actor who is going away out of up to `max` rooms, leaving none without an owner, and counts them.
 * `fallbackOwnerId` inherits the rooms that have no other person in them.
 */
export async function leaveRooms(
  app: App,
  tx: Tx,
  actorId: string,
  max: number,
  fallbackOwnerId?: string,
): Promise<number> {
  const seats = await tx.db
    .selectFrom("participants")
    .select("room_id")
    .where("actor_id", "=", actorId)
    .limit(max)
    .execute();
  for (const { room_id } of seats) {
    await withRoom(app, tx, { roomId: room_id }, async (ledger, room) => {
      const member = room.roster.get(actorId) as Member;
      if (isSoleOwner(room, member)) await appointHeir(ledger, room, member, fallbackOwnerId);
      await unseatMember(ledger, room, member);
    });
  }
  return seats.length;
}
