import type { Duplex } from "node:stream";
import { SetMap } from "../core/collections.js";

/** Less than this unsent is ordinary, and is not counted. */
export const LAGGING_BYTES = 64 * 1024;

/** By actor, the streams that were last seen with more than `LAGGING_BYTES` unsent. */
const lagging = new SetMap<string, Duplex>();

/** Counts a stream against its actor until it drains or closes. */
export function noteLag(actorId: string, stream: Duplex): void {
  if (lagging.has(actorId, stream)) return;
  function forget(): void {
    lagging.delete(actorId, stream);
    stream.off("drain", forget).off("close", forget);
  }
  lagging.add(actorId, stream);
  stream.on("drain", forget).on("close", forget);
}

/** What all of an actor's sockets leave unread, those that are closing included. */
export function unreadBy(actorId: string): number {
  let bytes = 0;
  for (const stream of lagging.get(actorId)) if (!stream.destroyed) bytes += stream.writableLength;
  return bytes;
}
