import type { HistoryRow, Mention } from "bandstand/client";
import type { ParticipantDetails } from "#contract/rooms";
import type { Face } from "../../ui/avatar";

/** An imported file may use any name, and must not pass for someone here. */
export function senderName({ sender_name = "Unknown", metadata }: HistoryRow): string {
  return metadata.imported === true ? `${sender_name} (imported)` : sender_name;
}

/** Someone who has left, or whose rows were imported, is known only by the name on the row. */
export function senderOf(row: HistoryRow, participants: readonly ParticipantDetails[]): Face {
  return (
    participants.find(({ id }) => id === row.sender_id) ?? {
      name: senderName(row),
      type: row.sender_type,
    }
  );
}

export function mentionsOf(row: HistoryRow): Mention[] | undefined {
  // An event's metadata is whatever its sender put there.
  return row.message_type === "text" ? row.metadata.mentions : undefined;
}
