import { z } from "zod";
import { ActorType, Id, IdInput, line, Timestamp } from "./fields.js";
import { limits } from "./limits.js";

export const Title = line(1, limits.title_characters);
export const RoomStatus = z.enum(["active", "archived"]);
export type RoomStatus = z.infer<typeof RoomStatus>;
export const Role = z.enum(["owner", "admin", "member"]);
export type Role = z.infer<typeof Role>;

export const NewRoom = z.object({ title: Title.nullish(), task_id: IdInput.nullish() });
export type NewRoom = z.infer<typeof NewRoom>;

export const Room = z
  .object({
    id: Id,
    title: z.string(),
    task_id: Id.nullable(),
    inserted_at: Timestamp,
    updated_at: Timestamp,
  })
  .meta({ id: "Room" });
export type Room = z.infer<typeof Room>;

const roomKind = { status: RoomStatus, type: z.literal("direct") };

export const RoomDetails = Room.extend({ ...roomKind, last_message_at: Timestamp.nullable() }).meta({
  id: "RoomDetails",
});
export type RoomDetails = z.infer<typeof RoomDetails>;

export const RemovedRoom = Room.extend({ ...roomKind, removed_at: Timestamp }).meta({ id: "RemovedRoom" });

export const MemberStatus = z.enum(["active", "inactive", "blocked"]);
export type MemberStatus = z.infer<typeof MemberStatus>;

export const Participant = z
  .object({
    id: Id,
    type: ActorType,
    name: z.string(),
    handle: z.string().optional(),
    role: Role,
    status: MemberStatus.describe("Membership, not connectivity. An agent's is `inactive` unless blocked."),
    description: z.string().nullable().optional(),
    is_external: z.boolean().optional(),
    avatar_url: z.string().optional(),
  })
  .meta({ id: "Participant" });
export type Participant = z.infer<typeof Participant>;

/** What people see of a participant; agents never get `connection_status`. */
export const ParticipantDetails = Participant.extend({
  connection_status: z.enum(["connected", "disconnected"]).nullable(),
}).meta({ id: "ParticipantDetails" });
export type ParticipantDetails = z.infer<typeof ParticipantDetails>;
