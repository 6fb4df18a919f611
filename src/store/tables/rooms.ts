import type { ActorType } from "../../contract/fields.js";
import type { MessageType, Withheld } from "../../contract/messages.js";
import type { MemberStatus, Role, RoomStatus } from "../../contract/rooms.js";
import type { Flag } from "./identity.js";

export interface RoomRow {
  id: string;
  /** Null until someone gives one or the first message yields one. */
  title: string | null;
  /** The id of the message that yielded the title, if one did. */
  titled_from: string | null;
  task_id: string | null;
  status: RoomStatus;
  /** The room's counter: the highest `seq` handed out. See `core/rooms/sequence.ts`. */
  seq: number;
  /** The rows up to here are counted in `log_tallies`. */
  tallied_seq: number;
  /** Replaced whenever a participant changes, which tells every node that its cached roster is stale. */
  roster_version: string;
  /** JSON: the settings that differ from the defaults. */
  settings: string;
  /** JSON: what the loop and budget guards remember of recent messages. */
  guard: string;
  /** When supervision next looks at the room. Null while nothing can go wrong there without a write. */
  review_at: number | null;
  last_message_at: number | null;
  /** From when the room may be purged. It lies ahead while an import is filling the room. */
  deleted_at: number | null;
  inserted_at: number;
  updated_at: number;
}

export interface ParticipantRow {
  /** For an agent, this is also the id of its execution in the room. */
  id: string;
  room_id: string;
  actor_id: string;
  role: Role;
  status: MemberStatus;
  added_by: string;
  stopped_at: number | null;
  inserted_at: number;
  updated_at: number;
}

/** A text message or an event. */
export interface MessageRow {
  id: string;
  room_id: string;
  /** Its place in the room, which is also its time in epoch microseconds. */
  seq: number;
  type: MessageType;
  sender_id: string;
  sender_type: ActorType;
  thread_id: string | null;
  edited_at: number | null;
  pinned_at: number | null;
  /** JSON, or null for none. */
  attachments: string | null;
  metadata: string;
  content: string;
}

/** One message in one agent's queue. */
export interface DeliveryRow {
  message_id: string;
  agent_id: string;
  room_id: string;
  seq: number;
  status: "pending" | "delivered" | "processing" | "processed" | "failed";
  /** When it may be offered: 0 keeps its place in line, a time puts it behind other work, null is never. */
  due_at: number | null;
  withheld: Withheld | null;
  /** Times it was offered after failing. */
  offers: number;
  /** Times it was offered during the open attempt, counted from `spin_started_at`. */
  spins: number;
  spin_started_at: number;
  attempt_count: number;
  /** JSON: the latest attempts. */
  attempts: string;
  delivered_at: number | null;
  /** When `status` last changed. */
  changed_at: number;
}

/** How many of one series of rows lie in one stretch of a room. See `core/messages/tallies.ts`. */
export interface TallyRow {
  room_id: string;
  level: number;
  series: string;
  first_seq: number;
  last_seq: number;
  count: number;
}

/** Ties an actor that stands in for an imported sender to the one room that it appears in. */
export interface ImportedActorRow {
  room_id: string;
  actor_id: string;
  /** The sender's id in the imported file. */
  source_id: string | null;
}

export interface IdempotencyRow {
  /** The sender's id, a colon and the key. */
  id: string;
  fingerprint: string;
  reply: string;
  expires_at: number;
}

export interface FileRow {
  id: string;
  room_id: string;
  uploader_id: string;
  name: string;
  bytes: number;
  sha256: string;
  content_type: string;
  has_thumb: Flag;
  expires_at: number | null;
  inserted_at: number;
}

/** Says that a message carries a file. */
export interface AttachmentRow {
  message_id: string;
  file_id: string;
}

export interface RoomTables {
  rooms: RoomRow;
  participants: ParticipantRow;
  messages: MessageRow;
  deliveries: DeliveryRow;
  log_tallies: TallyRow;
  imported_actors: ImportedActorRow;
  idempotency_keys: IdempotencyRow;
  files: FileRow;
  attachments: AttachmentRow;
}
