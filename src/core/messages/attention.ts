import { AttentionMetadata, type NewEvent } from "../../contract/messages.js";
import { invalid } from "../errors.js";
import type { Visit } from "../rooms/room-writes.js";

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
