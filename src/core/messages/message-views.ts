import type {
  Attachment,
  EventType,
  HistoryRow,
  Mention,
  Message,
  MessageMetadata,
  RoomEvent,
} from "../../contract/messages.js";
import type { Session } from "../../store/engine.js";
import type { FileRow, MessageRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { iso, isoFromMicros } from "../clock.js";
import { deliveryMetadata } from "../deliveries/delivery-views.js";
import { type ActorName, avatarUrl, loadNames, SYSTEM_ACTOR } from "../identity/actors.js";
import {
  actorsNamedIn,
  loadMessages,
  type StoredMention,
  type StoredMessage,
  textMetadata,
} from "./stored-message.js";

/** Finds an actor by id. A roster will do. */
export type Names = Pick<ReadonlyMap<string, ActorName>, "get">;

export function attachmentView(file: FileRow): Attachment {
  const { id, name, bytes, sha256, content_type } = file;
  return {
    id,
    name,
    bytes,
    sha256,
    content_type,
    has_thumb: file.has_thumb === 1,
    expires_at: iso(file.expires_at),
  };
}

function mentionView(app: App, { id, kind }: StoredMention, actor: ActorName | undefined): Mention {
  if (!actor) return { id, name: "Unknown", handle: null, type: null, kind, avatar_url: null };
  const type = actor.type === "User" ? "user" : "agent";
  return {
    id,
    name: actor.name,
    handle: actor.handle,
    type,
    kind,
    avatar_url: avatarUrl(app, actor) ?? null,
  };
}

function senderName(row: MessageRow, names: Names): string | undefined {
  return (row.sender_id === SYSTEM_ACTOR.id ? SYSTEM_ACTOR : names.get(row.sender_id))?.name;
}

export function messageView(app: App, { row, deliveries }: StoredMessage, names: Names): Message {
  const stored = textMetadata(row);
  const metadata = stored as MessageMetadata;
  metadata.mentions = stored.mentions?.map((mention) => mentionView(app, mention, names.get(mention.id)));
  const insertedAt = isoFromMicros(row.seq);
  return {
    id: row.id,
    chat_room_id: row.room_id,
    content: row.content,
    sender_id: row.sender_id,
    sender_type: row.sender_type,
    sender_name: senderName(row, names),
    message_type: "text",
    metadata: Object.assign(
      metadata,
      deliveryMetadata(deliveries),
      row.pinned_at !== null && { pinned: true },
    ),
    attachments: row.attachments ? JSON.parse(row.attachments) : [],
    inserted_at: insertedAt,
    updated_at: iso(row.edited_at) ?? insertedAt,
  };
}

export function eventView(row: MessageRow, names: Names): RoomEvent {
  const insertedAt = isoFromMicros(row.seq);
  return {
    id: row.id,
    chat_room_id: row.room_id,
    content: row.content,
    sender_id: row.sender_id,
    sender_type: row.sender_type,
    sender_name: senderName(row, names) ?? null,
    message_type: row.type as EventType,
    thread_id: row.thread_id,
    metadata: JSON.parse(row.metadata),
    inserted_at: insertedAt,
    updated_at: insertedAt,
  };
}

export async function presentRows(
  app: App,
  session: Session,
  messages: StoredMessage[],
): Promise<HistoryRow[]> {
  const names = await loadNames(session, messages.flatMap(actorsNamedIn));
  return messages.map((message) =>
    message.row.type === "text"
      ? messageView(app, message, names)
      : { ...eventView(message.row, names), sender_name: senderName(message.row, names), attachments: [] },
  );
}

/** Messages and events as REST returns them, in the order of `ids`. The caller has checked access. */
export async function readRows(app: App, ids: string[]): Promise<HistoryRow[]> {
  return presentRows(app, app.reader, await loadMessages(app.reader, ids));
}
