import type { NewEvent, PostedEvent } from "../../contract/messages.js";
import type { App } from "../app.js";
import { invalid } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import { requireMayPost } from "../rooms/room-writes.js";
import { appendWatchedEvent } from "../supervision/watch.js";
import { isTaskOf, readAttention, requireAttentionEvent } from "./attention.js";
import { postOnce } from "./idempotency.js";

export async function postEvent(
  app: App,
  caller: Caller,
  roomId: string,
  event: NewEvent,
  idempotencyKey?: string,
): Promise<PostedEvent> {
  const attention = readAttention(event);
  const hasForeignTask = attention?.task_id && !(await isTaskOf(app, roomId, attention.task_id));
  const needs = { roomId, messageIds: attention?.resolves ? [attention.resolves] : [] };

  return postOnce(app, caller, needs, { key: idempotencyKey, request: event }, (visit) => {
    requireMayPost(visit);
    if (hasForeignTask) throw invalid("/metadata/task_id", "is not a task of this room");
    if (attention?.resolves) requireAttentionEvent(visit, attention.resolves);
    const { message_type, content, metadata, thread_id } = event;
    const draft = { type: message_type, content, metadata, threadId: thread_id };
    const row = appendWatchedEvent(visit.ledger, visit.room, visit.member, draft, attention);
    return { id: row.id, message_type, success: true };
  });
}
