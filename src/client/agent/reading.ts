import type { HistoryRow, Message } from "../../contract/messages.js";
import { readableText } from "../readable-text.js";
import type { RoomApi } from "./room-api.js";
import type { ReadableMessage } from "./types.js";

/** Bounds the cost of a turn in a room with many events. */
const ROWS_PER_TEXT = 40;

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

/** Text, but for mentions that still wait for their turn. */
function isHistory(row: HistoryRow, agentId: string): row is Message {
  if (row.message_type !== "text") return false;
  return !wakes(row, agentId) || ["processed", "failed"].includes(statusOf(row, agentId) ?? "");
}

/**
 * Reads back from the newest row. If the mention is not on the first page, a backlog lies between: then the
 * latest replies get half of the room, and the reading goes on from the mention.
 */
export async function readHistory(
  room: RoomApi,
  mention: Message,
  limit: number,
): Promise<ReadableMessage[]> {
  const texts: Message[] = [];
  /** Resolves to whether it came to the mention. */
  async function read(from: string | undefined): Promise<boolean> {
    let [searched, hasPassedMention] = [0, false];
    for await (const row of room.context("desc", from, limit - texts.length + 1)) {
      hasPassedMention ||= row.id === mention.id;
      if (isHistory(row, room.me.id)) texts.push(row);
      searched += 1;
      if (hasPassedMention ? texts.length >= limit || searched >= limit * ROWS_PER_TEXT : searched > limit)
        break;
    }
    return hasPassedMention;
  }
  if (limit >= 1 && !(await read(undefined))) {
    texts.splice(Math.ceil(limit / 2));
    await read(mention.id);
  }
  return texts
    .slice(0, limit)
    .reverse()
    .map((message) => readable(room, message));
}
