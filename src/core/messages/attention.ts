import { AttentionMetadata, type NewEvent } from "../../contract/messages.js";
import type { App } from "../app.js";
import { invalid } from "../errors.js";
import type { Visit } from "../rooms/room-writes.js";
import { findTask } from "../tasks/read-tasks.js";

export type Attention = ReturnType<typeof AttentionMetadata.parse>;

export function readAttention(event: NewEvent): Attention | undefined {
  if (event.message_type !== "attention") return undefined;
  const { data, error } = AttentionMetadata.safeParse(event.metadata ?? {});
  if (data) return data;
  const [issue] = error.issues;
  throw invalid(
    `/metadata/${issue?.path.join("/")}`,
    `is not valid on an attention event. ${issue?.message}`,
  );
}

export function requireAttentionEvent({ ledger, room }: Visit, id: string): void {
  const row = ledger.messages.get(id)?.row;
  if (row?.room_id !== room.row.id || row.type !== "attention") {
    throw invalid("/metadata/resolves", "is not an attention event of this room");
  }
}

/** A task never leaves its room, so this can be read ahead of the write, and off the fast path. */
export async function isTaskOf(app: App, roomId: string, taskId: string): Promise<boolean> {
  return (await findTask(app.reader, roomId, taskId)) !== undefined;
}
