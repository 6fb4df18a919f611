import { MENTION_TOKEN } from "../../contract/mention-scan.js";
import type { Attachment } from "../../contract/messages.js";
import type { MessageRow } from "../../store/tables/rooms.js";
import { mentionedIn } from "../messages/stored-message.js";
import type { Entry } from "./word-index.js";

/**
 * Labels let the index pass over what a caller may not read. They only narrow a search, and each result is
 * checked afterwards, so the random end of an id is enough. No word has a `§`.
 */
export const label = {
  room: (id: string): string => `§r${id.slice(-8)}`,
  /** For a row that the actor sent, or is mentioned in. */
  actor: (id: string): string => `§a${id.slice(-8)}`,
  pinned: "§pinned",
};

export const SEARCHED_COLUMNS = [
  "seq",
  "type",
  "sender_id",
  "sender_type",
  "pinned_at",
  "attachments",
  "metadata",
  "content",
] as const;
type SearchedRow = Pick<MessageRow, (typeof SEARCHED_COLUMNS)[number]>;

const JSON_START = /^\s*[{["]/;
const JSON_ESCAPE = /\\(?:u([0-9a-f]{4})|.)/gi;

/** Tool events hold JSON, where `\n` would stick to the next word, and `\u00e9` would hide a letter. */
function withoutEscapes(json: string): string {
  return json.replace(JSON_ESCAPE, (_, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : " ",
  );
}

export function searchedText({ type, content, attachments }: SearchedRow): string {
  if (type !== "text") return JSON_START.test(content) ? withoutEscapes(content) : content;
  const text = content.replace(MENTION_TOKEN, " ");
  if (!attachments) return text;
  return [text, ...JSON.parse(attachments).map(({ name }: Attachment) => name)].join(" ");
}

export function entryOf(roomId: string, row: SearchedRow): Entry {
  let labels = label.room(roomId);
  if (row.sender_type === "Agent") labels += ` ${label.actor(row.sender_id)}`;
  if (row.type === "text") for (const id of mentionedIn(row)) labels += ` ${label.actor(id)}`;
  if (row.pinned_at !== null) labels += ` ${label.pinned}`;
  return { room_id: roomId, seq: row.seq, text: searchedText(row), labels };
}
