import type { Member } from "./roster.js";

export type Sender = Pick<Member, "id" | "name" | "kind">;

export interface Draft {
  content: string;
  mentionedIds: string[];
}

export interface Message {
  id: string;
  chat_room_id: string;
  content: string;
  sender_id: string;
  sender_type: string;
  sender_name: string;
  metadata: { mentions: { id: string }[] };
  inserted_at: string;
}

export function parseDraft(body: unknown): Draft | undefined {
  const { content, mentions } = (body as { message?: Record<string, unknown> } | null)?.message ?? {};
  if (typeof content !== "string" || content.trim() === "") return undefined;
  if (!Array.isArray(mentions) || mentions.length === 0) return undefined;
  const mentionedIds = mentions.map((mention) => mention?.id);
  return mentionedIds.every((id) => typeof id === "string") ? { content, mentionedIds } : undefined;
}

export function composeMessage(id: string, roomId: string, sender: Sender, draft: Draft): Message {
  return {
    id,
    chat_room_id: roomId,
    content: draft.content,
    sender_id: sender.id,
    sender_type: sender.kind,
    sender_name: sender.name,
    metadata: { mentions: draft.mentionedIds.map((mentionedId) => ({ id: mentionedId })) },
    inserted_at: new Date().toISOString(),
  };
}
