import { z } from "zod";
import { limits } from "../contract/limits.js";
import type { Message } from "../contract/messages.js";

export const Ref = z.union([z.string().max(limits.socket_ref_characters), z.number(), z.null()]);
export type Ref = z.infer<typeof Ref>;

const Wire = z.tuple([Ref, Ref, z.string(), z.string(), z.unknown()]);

/** A client's frame in Phoenix's V2 format. Channels are read-only, so the payload is never needed. */
export interface Frame {
  joinRef: Ref;
  ref: Ref;
  topic: string;
  event: string;
}

/** Returns nothing for a malformed frame. */
export function parseFrame(text: string): Frame | undefined {
  try {
    const [joinRef, ref, topic, event] = Wire.parse(JSON.parse(text));
    return { joinRef, ref, topic, event };
  } catch {
    return undefined;
  }
}

export function okReply({ joinRef, ref, topic }: Frame, response: object = {}): string {
  return JSON.stringify([joinRef, ref, topic, "phx_reply", { status: "ok", response }]);
}

export function errorReply({ joinRef, ref, topic }: Frame, reason: string): string {
  return JSON.stringify([joinRef, ref, topic, "phx_reply", { status: "error", response: { reason } }]);
}

export function closeFrame(joinRef: Ref, topic: string): string {
  return JSON.stringify([joinRef, joinRef, topic, "phx_close", {}]);
}

/**
 * The part of a push that differs between subscribers. Band documents a null `join_ref` here,
 * but its older Python client drops every frame that does not carry its own.
 */
export function pushHead(joinRef: Ref, topic: string): Uint8Array {
  // A pooled `Buffer` would keep its whole pool alive for as long as the subscription.
  return new TextEncoder().encode(`[${JSON.stringify(joinRef)},null,"${topic}",`);
}

/** The rest of a push, which is made once for a whole audience. */
export function pushTail(event: string, payload: unknown): Buffer {
  return Buffer.from(`"${event}",${JSON.stringify(payload)}]`);
}

/** A message goes to all its audiences before the next one goes to any. */
let latest: { message: Message; withoutRoomId: Buffer; withRoomId?: Buffer } | undefined;

/** The tail of `message_created`. Band's agents get no `chat_room_id` on the room's own topic. */
export function messageTail(message: Message, { withRoomId = true } = {}): Buffer {
  if (latest?.message !== message)
    latest = { message, withoutRoomId: pushTail("message_created", { ...message, chat_room_id: undefined }) };
  if (!withRoomId) return latest.withoutRoomId;
  latest.withRoomId ??= Buffer.concat([
    latest.withoutRoomId.subarray(0, -"}]".length),
    Buffer.from(`,"chat_room_id":"${message.chat_room_id}"}]`),
  ]);
  return latest.withRoomId;
}
