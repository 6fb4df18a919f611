import type { HistoryRow, Message } from "../../contract/messages.js";
import { readableText } from "../readable-text.js";
import type { RoomApi } from "./room-api.js";
import type { ReadableMessage } from "./types.js";

/** These bound the cost of a turn in a room with many events, or with a deep backlog. */
const ROWS_PER_TEXT = 40;
const LATEST_ROWS = 50;

export function readable(room: RoomApi, message: Message): ReadableMessage {
  const address = String.raw`^\s*(?:@\[\[[\da-f-]{36}\]\][,:]?\s*)*?@\[\[${room.me.id}\]\][,:]?(?:\s*\n|\s*)`;
  const content = message.content.replace(new RegExp(address), "");
  return {
    text: readableText({ ...message, content }),
    sender: { id: message.sender_id, name: message.sender_name ?? "Unknown", type: message.sender_type },
    attachments: message.attachments.map((file) => ({ ...file, download: () => room.download(file.id) })),
    message,
  };
}

export function wakes({ metadata }: Message, agentId: string): boolean {
  return metadata.mentions?.some(({ id, kind }) => id === agentId && kind === "mention") ?? false;
}

export function statusOf({ metadata }: Message, agentId: string): string | undefined {
  return metadata.delivery_status?.[agentId]?.status;
}

/** Up to `count` texts, newest first, without mentions that wait for their turn. It ends early at `lastId`. */
async function textsAmong(
  rows: AsyncIterable<HistoryRow>,
  agentId: string,
  { count, mostRows, lastId }: { count: number; mostRows: number; lastId?: string },
): Promise<Message[]> {
  const texts: Message[] = [];
  let searched = 0;
  for await (const row of rows) {
    if (row.id === lastId) break;
    if (row.message_type === "text") {
      const hasHadItsTurn = ["processed", "failed"].includes(statusOf(row, agentId) ?? "");
      if (hasHadItsTurn || !wakes(row, agentId)) texts.push(row);
    }
    if (texts.length >= count || ++searched >= mostRows) break;
  }
  return texts;
}

/** Reads both ends of a backlog, and none of its middle: what led up to the mention, and the latest replies. */
export async function readHistory(
  room: RoomApi,
  mention: Message,
  limit: number,
): Promise<ReadableMessage[]> {
  if (limit < 1) return [];
  const [earlier, later] = await Promise.all([
    textsAmong(room.context("desc", mention.id, limit + 1), room.me.id, {
      count: limit,
      mostRows: limit * ROWS_PER_TEXT,
    }),
    textsAmong(room.context("desc", undefined, LATEST_ROWS), room.me.id, {
      count: limit,
      mostRows: Math.max(limit, LATEST_ROWS),
      lastId: mention.id,
    }),
  ]);
  const shareOfLater = Math.max(Math.ceil(limit / 2), limit - earlier.length);
  const newestFirst = [...later.slice(0, shareOfLater), ...earlier];
  return newestFirst
    .slice(0, limit)
    .reverse()
    .map((message) => readable(room, message));
}
