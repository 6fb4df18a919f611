import type { Participant, ParticipantDetails, Room, RoomDetails } from "../../contract/rooms.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { iso } from "../clock.js";
import { avatarUrl } from "../identity/actors.js";
import type { Member } from "./roster.js";

export function titleOf(room: Pick<RoomRow, "title">): string {
  return room.title ?? "New chat";
}

export function roomView(room: RoomRow): Room {
  return {
    id: room.id,
    title: titleOf(room),
    task_id: room.task_id,
    inserted_at: iso(room.inserted_at),
    updated_at: iso(room.updated_at),
  };
}

export function roomDetailsView(room: RoomRow): RoomDetails {
  return {
    ...roomView(room),
    status: room.status,
    type: "direct",
    last_message_at: iso(room.last_message_at),
  };
}

export function participantView(app: App, member: Member): Participant {
  const { id, type, name, handle, role, status, description } = member;
  const agentFields = type === "Agent" && {
    description,
    is_external: true,
    avatar_url: avatarUrl(app, member),
  };
  return { id, type, name, handle, role, status, ...agentFields };
}

export function participantDetailsView(app: App, member: Member, online: Set<string>): ParticipantDetails {
  const tracked = member.type === "Agent" && member.status !== "blocked";
  const connection = online.has(member.id) ? "connected" : "disconnected";
  return { ...participantView(app, member), connection_status: tracked ? connection : null };
}
