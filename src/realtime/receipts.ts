import type { App } from "../core/app.js";
import { groupBy } from "../core/collections.js";
import { confirmReached } from "../core/deliveries/marks.js";
import { ApiError } from "../core/errors.js";
import type { Connection } from "./connection.js";

/** A busy agent's pushes share a ping, and most are claimed before it is answered. */
const PING_INTERVAL_MS = 200;
/** Agents that got busy together would otherwise have all their receipts land in one long commit. */
const pingInterval = (): number => PING_INTERVAL_MS * (0.5 + Math.random());
const CONFIRMED_PER_COMMIT = 200;

/**
 * Learns which pushes reached an agent. A write to a half-open socket succeeds, so a push counts
 * only once the agent answers a ping that was sent after it.
 */
export class Receipts {
  /** Room ids by message id: pushed since the last ping, and pushed before it. */
  #unasked = new Map<string, string>();
  #asked: Map<string, string> | undefined;
  #pings = 0;
  #answered = 0;
  #resting: NodeJS.Timeout | undefined;

  constructor(
    readonly app: App,
    readonly connection: Connection,
  ) {}

  /** Ids of the messages that were pushed, but that the store may still list as unreached. */
  unconfirmed(): Set<string> {
    return new Set([...this.#unasked.keys(), ...(this.#asked?.keys() ?? [])]);
  }

  pushed(messageId: string, roomId: string): void {
    this.#unasked.set(messageId, roomId);
    this.#ask();
  }

  /** The agent has worked on the message, which says more than a pong would. */
  claimed(messageId: string): void {
    this.#unasked.delete(messageId);
  }

  async pong(data: string): Promise<void> {
    if (!this.#asked || data !== String(this.#pings) || this.#answered === this.#pings) return;
    this.#answered = this.#pings;
    const reached = [...this.#asked];
    for (let start = 0; start < reached.length; start += CONFIRMED_PER_COMMIT) {
      const byRoom = groupBy(reached.slice(start, start + CONFIRMED_PER_COMMIT), ([, roomId]) => roomId);
      await Promise.all(
        [...byRoom].map(([roomId, pairs]) =>
          this.#confirm(
            roomId,
            pairs.map(([id]) => id),
          ),
        ),
      );
    }
    this.#asked = undefined;
    this.#ask();
  }

  #ask(): void {
    if (this.#asked || this.#resting || this.#unasked.size === 0 || this.connection.ended) return;
    this.#asked = this.#unasked;
    this.#unasked = new Map();
    this.connection.ping(String(++this.#pings));
    this.#resting = setTimeout(() => {
      this.#resting = undefined;
      this.#ask();
    }, pingInterval()).unref();
  }

  async #confirm(roomId: string, messageIds: string[]): Promise<void> {
    try {
      await confirmReached(this.app, this.connection.caller, roomId, messageIds);
    } catch (err) {
      // An unrecorded receipt costs at most a repeat after the next join.
      if (!(err instanceof ApiError)) this.app.log.warn({ err }, "A receipt was not recorded");
    }
  }
}
