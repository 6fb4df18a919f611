import type { MessageEvent } from "../core/events.js";
import type { Connection } from "./connection.js";
import { pushHead, type Ref } from "./frames.js";

/** Gives an agent its mentions on one topic: first those from the store, then live ones, each once. */
export interface Feed {
  /** Runs before the reply to the join. `seq` is the room's, where the topic has one. */
  prepare(seq: number): Promise<void>;
  /** Runs after the reply to the join. */
  start(): void;
  wake(event: MessageEvent): void;
  hear(event: FeedEvent): void;
  stop(): void;
}

export type FeedEvent =
  | { kind: "resumed" | "released" | "left"; roomId: string }
  | { kind: "polled"; roomId: string; gotRetry?: boolean }
  | { kind: "turn_ended"; failed: boolean };

/** One socket on one topic. */
export class Subscription {
  /** False until the join has been answered, and again once it has ended. */
  isLive = false;
  /** The room's `seq` when the join was allowed. Losses of access up to it are in the past. */
  allowedAtSeq = Number.POSITIVE_INFINITY;
  /** The latest loss of access heard of, which a join under way must not outrun. */
  leftAtSeq = -1;
  feed: Feed | undefined;
  #head: Uint8Array | undefined;

  constructor(
    readonly connection: Connection,
    readonly topic: string,
    readonly joinRef: Ref,
  ) {}

  push(tail: Buffer): void {
    if (!this.isLive) return;
    this.#head ??= pushHead(this.joinRef, this.topic);
    this.connection.sendPieces(this.#head, tail);
  }
}
