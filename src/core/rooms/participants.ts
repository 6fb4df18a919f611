import type { Participant, ParticipantDetails, Role } from "../../contract/rooms.js";
import type { ParticipantListQuery } from "../../contract/routes/rooms.js";
import type { App } from "../app.js";
import { conflict, forbidden, notFound } from "../errors.js";
import { requireActor } from "../identity/actors.js";
import type { Caller } from "../identity/caller.js";
import { isPeer } from "../identity/peers.js";
import { onlineAmong } from "../identity/presence.js";
import { mapPage, type Page, paginate } from "../pagination.js";
import type { OpenRoom } from "./ledger.js";
import {
  changeMembers,
  grantAccess,
  isSoleOwner,
  seatMember,
  unseatMember,
  usualStatus,
  withdrawAccess,
} from "./membership.js";
import { participantDetailsView, participantView } from "./room-views.js";
import { holdsRole, requireRole, type Visit, writeInRoom } from "./room-writes.js";
import { activeMember, type Member, readRoster, selectMembers } from "./roster.js";
import { requireSeat } from "./seat.js";

export async function listParticipants(app: App, caller: Caller, roomId: string): Promise<Participant[]> {
  const roster = await readRoster(app.reader, roomId);
  if (!activeMember(roster, caller.id)) throw notFound("Chat room");
  return [...roster.values()].map((member) => participantView(app, member));
}

export async function pageParticipants(
  app: App,
  caller: Caller,
  roomId: string,
  query: ParticipantListQuery,
): Promise<Page<ParticipantDetails>> {
  await requireSeat(app.reader, caller.id, roomId);
  let members = selectMembers(app.reader.db).where("room_id", "=", roomId);
  if (query.participant_type) members = members.where("actors.type", "=", query.participant_type);
  const page = await paginate(members, { keys: { "participants.id": "string" }, order: "asc" }, query);
  const online = await onlineAmong(app.reader, page.data);
  return mapPage(page, (member) => participantDetailsView(app, member, online));
}

export function addParticipant(
  app: App,
  caller: Caller,
  roomId: string,
  actorId: string,
  role: Role,
): Promise<Participant> {
  return writeInRoom(app, caller, { roomId }, async ({ ledger, room, member }) => {
    requireRole(member, role, `add someone as ${role}`);
    const present = room.roster.get(actorId);
    if (present) {
      throw conflict(
        `@${present.handle} is ${present.status === "blocked" ? "blocked" : "already"} in this room.`,
      );
    }
    const actor = await requireActor(ledger.tx, actorId);
    if (!(await isPeer(ledger.tx, caller.id, actorId))) {
      throw forbidden("You can add only your peers. Make them a contact, or have their owner share them.");
    }
    return participantView(app, await seatMember(ledger, room, actor, role, caller.id));
  });
}

/** Runs `change` on one participant, and returns that participant as it leaves them. */
function changeParticipant(
  app: App,
  caller: Caller,
  roomId: string,
  actorId: string,
  change: (visit: Visit, target: Member) => Promise<void>,
): Promise<Participant> {
  return writeInRoom(app, caller, { roomId }, async (visit) => {
    const target = visit.room.roster.get(actorId);
    if (!target) throw notFound("Participant");
    await change(visit, target);
    return participantView(app, visit.room.roster.get(actorId) ?? target);
  });
}

function requireAnotherOwner(room: OpenRoom, owner: Member): void {
  if (isSoleOwner(room, owner)) {
    throw forbidden("A room needs an owner. Make someone else an owner first.", "cannot_remove_sole_owner");
  }
}

function requireAuthorityOver(member: Member, target: Member, deed: string): void {
  if (member.type === "Agent" && target.type === "User") throw forbidden(`An agent cannot ${deed} a person.`);
  requireRole(member, target.role === "owner" ? "owner" : "admin", `${deed} this participant`);
}

/** An agent may dismiss a plain member agent that it invited, or any such where its owner runs the room. */
function dismissesHelper({ room, member }: Visit, target: Member): boolean {
  if (member.type !== "Agent" || target.type !== "Agent") return false;
  // Removal would lift a block.
  if (target.role !== "member" || target.status === "blocked") return false;
  const owner = activeMember(room.roster, member.owner_id as string);
  return target.added_by === member.id || (owner !== undefined && holdsRole(owner, "admin"));
}

export function removeParticipant(
  app: App,
  caller: Caller,
  roomId: string,
  actorId: string,
): Promise<Participant> {
  return changeParticipant(app, caller, roomId, actorId, async (visit, target) => {
    if (target.id !== caller.id && !dismissesHelper(visit, target)) {
      requireAuthorityOver(visit.member, target, "remove");
    }
    requireAnotherOwner(visit.room, target);
    await unseatMember(visit.ledger, visit.room, target);
  });
}

export function changeRole(
  app: App,
  caller: Caller,
  roomId: string,
  actorId: string,
  role: Role,
): Promise<Participant> {
  return changeParticipant(app, caller, roomId, actorId, async ({ ledger, room, member }, target) => {
    requireRole(member, role === "member" ? "admin" : role, `make someone ${role}`);
    if (!holdsRole({ role }, target.role)) {
      requireAuthorityOver(member, target, "demote");
      requireAnotherOwner(room, target);
    }
    await changeMembers(ledger, room, [target], { role });
  });
}

export function setBlocked(
  app: App,
  caller: Caller,
  roomId: string,
  actorId: string,
  blocked: boolean,
): Promise<Participant> {
  return changeParticipant(app, caller, roomId, actorId, async ({ ledger, room, member }, target) => {
    requireAuthorityOver(member, target, blocked ? "block" : "unblock");
    if (target.id === member.id) throw forbidden("You cannot block yourself. Leave the room instead.");
    if (blocked === (target.status === "blocked")) return;
    await changeMembers(ledger, room, [target], { status: blocked ? "blocked" : usualStatus(target) });
    (blocked ? withdrawAccess : grantAccess)(ledger, room, target);
  });
}
