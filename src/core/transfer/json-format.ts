import type { ExportedRow } from "../../contract/export-file.js";
import { fitsBytes, type JsonObject } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { type HistoryRow, type Message, MessageType } from "../../contract/messages.js";
import { abridgeAttempts } from "../deliveries/delivery-views.js";
import type { ExportedRoom, Format } from "./format.js";
import { toCamelCase } from "./key-case.js";
import { swapMentionTokens } from "./stand-ins.js";

/** Band's files give times to the millisecond. */
const toMillisecond = (time: string): string => `${time.slice(0, 23)}Z`;

function textMetadata(message: Message): JsonObject {
  // Many agents that each failed many times could leave more than an import takes.
  const fits = fitsBytes(JSON.stringify(message.metadata), limits.import_metadata_bytes / 2);
  const { metadata, attachments } = fits ? message : abridgeAttempts(message);
  return toCamelCase({ ...metadata, ...(attachments.length > 0 && { attachments }) });
}

function rowFields(row: HistoryRow): ExportedRow {
  return {
    id: row.id,
    insertedAt: toMillisecond(row.inserted_at),
    messageType: row.message_type,
    content: row.content,
    threadId: row.message_type === "text" ? null : row.thread_id,
    metadata: row.message_type === "text" ? textMetadata(row) : toCamelCase(row.metadata),
    senderId: row.sender_id,
    senderType: row.sender_type,
    senderName: row.sender_name ?? "Unknown",
  };
}

/** Undoes what the import did, so that a row reads the same after any number of moves. */
function asFirstExported(row: HistoryRow, { sourceIds }: ExportedRoom): ExportedRow {
  const fields = { ...rowFields(row), senderId: sourceIds.get(row.sender_id) ?? null };
  if (row.message_type === "text") {
    const { original, imported, pinned, resolves } = row.metadata;
    const metadata = { ...(original as JsonObject), resolves, pinned, imported };
    return { ...fields, content: swapMentionTokens(row.content, sourceIds), metadata };
  }
  const metadata = fields.metadata as JsonObject;
  if (metadata.participantId === row.sender_id) metadata.participantId = fields.senderId;
  const { originalType, ...rest } = metadata;
  const hadOtherType = row.message_type === "system" && typeof originalType === "string";
  return hadOtherType ? { ...fields, messageType: originalType, metadata: rest } : fields;
}

/** Band's export format, with one row on each line. */
export const jsonFormat: Format = {
  mediaType: "application/json; charset=utf-8",
  extension: "json",
  head({ id, title, exportedAt }) {
    const filters = { participants: [], types: MessageType.options };
    const fields = { room: { id, title }, exportedAt: toMillisecond(exportedAt), scope: "full", filters };
    return `${JSON.stringify(fields).slice(0, -1)},"messages":[\n`;
  },
  row: (row, room) =>
    JSON.stringify(room.sourceIds.has(row.sender_id) ? asFirstExported(row, room) : rowFields(row)),
  separator: ",\n",
  tail: "\n]}\n",
};
