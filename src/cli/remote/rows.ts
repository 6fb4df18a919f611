import { readableText } from "../../client/readable-text.js";
import type { Attachment, HistoryRow } from "../../contract/messages.js";
import { indented, localTime, oneLine, size } from "./output.js";

/** A row as the API gives it, plus its content with handles in place of ids. */
export const withText = <Row extends HistoryRow>(row: Row): Row & { text: string } => ({
  ...row,
  text: readableText(row),
});

export const fileLine = ({ id, name, bytes }: Attachment): string => `[file ${id}] ${name}, ${size(bytes)}`;

export function rowHeading(row: HistoryRow, sender = row.sender_name ?? "Unknown"): string {
  const marks = [
    row.message_type !== "text" && row.message_type,
    row.metadata.imported === true && "imported",
  ];
  const notes = marks.filter(Boolean).map((mark) => ` (${mark})`);
  return `${localTime(row.inserted_at)}  ${oneLine(sender)}${notes.join("")}`;
}

export function rowBody(row: HistoryRow, text = readableText(row)): string {
  return indented([text.trimEnd(), ...row.attachments.map(fileLine)].join("\n"));
}
