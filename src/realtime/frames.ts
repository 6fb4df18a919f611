import { z } from "zod";
import { limits } from "../contract/limits.js";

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
export function pushHead(joinRef: Ref): string {
  return `[${JSON.stringify(joinRef)},null,`;
}

/** The part of a push that is encoded once for a whole audience. */
export function pushTail(topic: string, event: string, payload: unknown): string {
  return `"${topic}","${event}",${JSON.stringify(payload)}]`;
}
