import { sql } from "kysely";
import type { NewRoom, RoomStatus } from "../../contract/rooms.js";
import type { RoomListQuery } from "../../contract/routes/rooms.js";
import type { Session } from "../../store/engine.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { notFound } from "../errors.js";
import { pushEvent } from "../events.js";
import { type Caller, writeAs } from "../identity/caller.js";
import { newId } from "../ids.js";
import { foldName } from "../names.js";
import { type Page, paginate } from "../pagination.js";
import { redistributeItems } from "../supervision/items.js";
import { seatMember, withdrawAccess } from "./membership.js";
import { titleOf } from "./room-views.js";
import { requireRole, withRoom, writeInRoom } from "./room-writes.js";
import { activeMember, activeMembers } from "./roster.js";
import { announceRoomUpdate, setTitle } from "./titles.js";

export function newRoomRow(app: App, input: NewRoom): RoomRow {
  const now = app.clock.now();
  return {
    id: newId(),
    title: input.title ?? null,
    titled_from: null,
    task_id: input.task_id ?? null,
    status: "active",
    seq: 0,
    tallied_seq: 0,
    roster_version: newId(),
    settings: "{}",
    guard: "{}",
    review_at: null,
    last_message_at: null,
    deleted_at: null,
    inserted_at: now,
    updated_at: now,
  };
}

export function createRoom(app: App, caller: Caller, input: NewRoom): Promise<RoomRow> {
  return writeAs(app, caller, async (tx) => {
    const row = newRoomRow(app, input);
    await tx.saveMany({ table: "rooms" }, [row]);
    await withRoom(app, tx, { roomId: row.id }, (ledger, room) =>
      seatMember(ledger, room, caller, "owner", caller.id),
    );
    return row;
  });
}

function roomsOf({ db }: Session, actorId: string) {
  return db
    .selectFrom("participants")
    .innerJoin("rooms", "rooms.id", "participants.room_id")
    .selectAll("rooms")
    .where("actor_id", "=", actorId)
    .where("participants.status", "<>", "blocked");
}

export async function readRoom(app: App, caller: Caller, roomId: string): Promise<RoomRow> {
  const room = await roomsOf(app.reader, caller.id).where("room_id", "=", roomId).executeTakeFirst();
  if (!room) throw notFound("Chat room");
  return room;
}

export async function listRooms(app: App, caller: Caller, query: RoomListQuery): Promise<Page<RoomRow>> {
  let rooms = roomsOf(app.reader, caller.id);
  if (query.title) {
    // Matched here, because neither store folds the case of letters beyond ASCII.
    const wanted = foldName(query.title);
    const titles = await rooms.clearSelect().select(["rooms.id", "rooms.title"]).execute();
    const matching = titles.filter((room) => foldName(titleOf(room)) === wanted).map(({ id }) => id);
    rooms = rooms.where(app.reader.dialect.oneOf("room_id", matching));
  }
  if (query.status) rooms = rooms.where("rooms.status", "=", query.status as RoomStatus);
  if (query.type && query.type !== "direct") rooms = rooms.where(sql.lit(false));
  // Ids sort by time of creation, and the participants' index already holds them in order.
  const recency = query.sort_by === "updated_at" && { "rooms.updated_at": "number" as const };
  return paginate(rooms, { keys: { ...recency, room_id: "string" }, order: query.order ?? "desc" }, query);
}

export function renameRoom(app: App, caller: Caller, roomId: string, title: string): Promise<RoomRow> {
  return writeInRoom(app, caller, { roomId }, ({ ledger, room, member }) => {
    requireRole(member, "owner", "rename it");
    setTitle(ledger, room, title);
    return room.row;
  });
}

export function setRoomStatus(
  app: App,
  caller: Caller,
  roomId: string,
  status: RoomStatus,
): Promise<RoomRow> {
  return writeInRoom(app, caller, { roomId }, ({ ledger, room, member }) => {
    requireRole(member, "owner", "archive or reopen it");
    ledger.changedRooms.add(Object.assign(room.row, { status, updated_at: ledger.now }));
    redistributeItems(ledger, room);
    const users = { id: roomId, status };
    ledger.publish(pushEvent("room_participants", roomId, "room_status_changed", { users }));
    announceRoomUpdate(ledger, room);
    if (status !== "archived") {
      const agents = activeMembers(room.roster).filter(({ type }) => type === "Agent");
      for (const { id } of agents) ledger.publish({ kind: "released", agentId: id, roomId });
    }
    return room.row;
  });
}

/** Ends everyone's access at once. The room's rows are purged later, in chunks. */
export function deleteRoom(app: App, caller: Caller, roomId: string): Promise<void> {
  return writeAs(app, caller, (tx) =>
    withRoom(app, tx, { roomId }, async (ledger, room) => {
      const members = activeMembers(room.roster);
      if (!members.some(({ role, owner_id }) => role === "owner" && owner_id === caller.id)) {
        const member = activeMember(room.roster, caller.id);
        if (!member) throw notFound("Chat room");
        requireRole(member, "owner", "delete it");
      }
      const deleted = { id: roomId };
      ledger.publish(
        pushEvent("room_participants", roomId, "room_deleted", { users: deleted, agents: deleted }),
      );
      for (const member of members) withdrawAccess(ledger, room, member);
      await tx.db.deleteFrom("participants").where("room_id", "=", roomId).execute();
      room.row.deleted_at = ledger.now;
      await ledger.reloadRoster(room);
    }),
  );
}
