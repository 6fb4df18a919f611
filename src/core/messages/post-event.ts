import type { NewEvent, PostedEvent } from "../../contract/messages.js";
import type { App } from "../app.js";
import type { Caller } from "../identity/caller.js";
import { requireMayPost } from "../rooms/room-writes.js";
import { appendEvent } from "./append.js";
import { readAttention, requireAttentionEvent } from "./attention.js";
import { postOnce } from "./idempotency.js";

export async function postEvent(
  app: App,
  caller: Caller,
  roomId: string,
  event: NewEvent,
  idempotencyKey?: string,
): Promise<PostedEvent> {
  const attention = readAttention(event);
  const needs = { roomId, messageIds: attention?.resolves ? [attention.resolves] : [] };

  return postOnce(app, caller, needs, { key: idempotencyKey, request: event }, (visit) => {
    requireMayPost(visit);
    if (attention?.resolves) requireAttentionEvent(visit, attention.resolves);
    const { message_type, content, metadata, thread_id } = event;
    const draft = { type: message_type, content, metadata, threadId: thread_id };
    const row = appendEvent(visit.ledger, visit.room, visit.member, draft);
    return { id: row.id, message_type, success: true };
  });
}
