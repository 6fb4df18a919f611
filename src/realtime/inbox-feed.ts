import type { Message } from "../contract/messages.js";
import type { App } from "../core/app.js";
import type { Cancel } from "../core/clock.js";
import { type BacklogCursor, readRetries, readUnfinished } from "../core/deliveries/backlog.js";
import { abridgeAttempts } from "../core/deliveries/delivery-views.js";
import { claimOffer, type Due, forgiveSpinningOnJoin } from "../core/deliveries/offers.js";
import { ApiError } from "../core/errors.js";
import type { MessageEvent } from "../core/events.js";
import type { Caller } from "../core/identity/caller.js";
import { readRows } from "../core/messages/message-views.js";
import { CatchUp } from "./catch-up.js";
import { messageTail } from "./frames.js";
import type { Feed, FeedEvent, Subscription } from "./subscription.js";

const before = (seq: number): BacklogCursor => ({ seq, messageId: "" });

/** An agent's mentions on `agent_inbox`: all that are unfinished, then live ones and due retries. */
export class InboxFeed implements Feed {
  readonly #agent: Caller;
  readonly #catchUp: CatchUp;
  #cursor = before(0);
  /** The oldest place that an event has asked the backlog to be read from again. */
  #rewindTo = Number.POSITIVE_INFINITY;
  /** By room. Commits keep order within a room, but not between rooms, so only this rules out a repeat. */
  readonly #sentUpTo = new Map<string, number>();
  readonly #resumedRooms = new Set<string>();
  /** By room with released mentions: ids that must not be taken for them. */
  readonly #releasedRooms = new Map<string, Set<string>>();
  /** Rises with each loss of access, which makes a page that was read before it unsafe to send. */
  #losses = 0;
  #cancelRetry: Cancel | undefined;

  constructor(
    readonly app: App,
    readonly subscription: Subscription,
  ) {
    this.#agent = subscription.connection.caller;
    // Retries wait for the backlog: one that overtook it would make the mentions before it count as sent.
    this.#catchUp = new CatchUp(
      app,
      subscription,
      async () => (await this.#pushBacklog()) || this.#pushRetries(),
    );
  }

  prepare(): Promise<void> {
    return forgiveSpinningOnJoin(this.app, this.#agent.id);
  }

  start(): void {
    this.#catchUp.stir();
  }

  wake({ seq, message }: MessageEvent): void {
    if (this.#catchUp.running) this.#readAgainFrom(seq);
    else if (seq > (this.#sentUpTo.get(message.chat_room_id) ?? -1)) this.#push(message, seq);
  }

  hear(event: FeedEvent): void {
    if (event.kind === "left") {
      this.#losses += 1;
    } else if (event.kind === "turn_ended") {
      if (event.failed) this.#catchUp.stir();
    } else if (event.kind === "resumed") {
      this.#resumedRooms.add(event.roomId);
      this.#readAgainFrom(0);
    } else if (event.kind === "released") {
      this.#releasedRooms.set(
        event.roomId,
        this.subscription.connection.receipts?.unconfirmed() ?? new Set(),
      );
      this.#readAgainFrom(0);
    }
  }

  stop(): void {
    this.#cancelRetry?.();
  }

  #readAgainFrom(seq: number): void {
    this.#rewindTo = Math.min(this.#rewindTo, seq);
    this.#catchUp.stir();
  }

  #isUnsent({ message_id, room_id, seq, status }: Due): boolean {
    if (seq > (this.#sentUpTo.get(room_id) ?? -1)) return true;
    return status === "pending" && this.#releasedRooms.get(room_id)?.has(message_id) === false;
  }

  async #pushBacklog(): Promise<boolean> {
    if (this.#rewindTo <= this.#cursor.seq) this.#cursor = before(this.#rewindTo);
    this.#rewindTo = Number.POSITIVE_INFINITY;
    for (const roomId of this.#resumedRooms) this.#sentUpTo.delete(roomId);
    this.#resumedRooms.clear();

    const losses = this.#losses;
    const page = await readUnfinished(this.app, this.#agent.id, this.#cursor);
    const last = page.at(-1);
    if (!last) {
      if (this.#rewindTo > 0) this.#releasedRooms.clear();
      return false;
    }
    const unsent = page.filter((due) => this.#isUnsent(due));
    if (unsent.length > 0 && (await this.#hasMissedOlder())) return true;
    if (await this.#pushStored(unsent, losses)) this.#cursor = { seq: last.seq, messageId: last.message_id };
    return true;
  }

  /** Another node may have committed a mention behind the cursor, which must go before its room's later ones. */
  async #hasMissedOlder(): Promise<boolean> {
    await this.app.check();
    return this.#rewindTo <= this.#cursor.seq;
  }

  async #pushRetries(): Promise<boolean> {
    this.#cancelRetry?.();
    const losses = this.#losses;
    const retries = await readRetries(this.app, this.#agent.id);
    const now = this.app.clock.now();
    const due = retries.filter(({ due_at }) => due_at <= now);
    if (due.length > 0) await this.#pushStored(due, losses);
    else if (retries[0] && this.subscription.isLive) {
      this.#cancelRetry = this.app.clock.after(retries[0].due_at - now, () => this.#catchUp.stir());
    }
    return due.length > 0;
  }

  /** Resolves to false if access was lost on the way, so that the rest must be read again. */
  async #pushStored(page: Due[], losses: number): Promise<boolean> {
    const dues = new Map(page.map((due) => [due.message_id, due]));
    for (const message of (await readRows(this.app, [...dues.keys()])) as Message[]) {
      const due = dues.get(message.id) as Due;
      await this.subscription.connection.drained();
      if (!this.subscription.isLive) return false;
      const isDue = due.status !== "failed" || (await this.#countOffer(due));
      if (losses !== this.#losses) return false;
      if (isDue) this.#push(abridgeAttempts(message), due.seq);
    }
    return true;
  }

  #countOffer(due: Due): Promise<boolean> {
    return claimOffer(this.app, this.#agent, due).catch((error) => {
      if (error instanceof ApiError && error.status === 404) return false;
      throw error;
    });
  }

  #push(message: Message, seq: number): void {
    const { subscription } = this;
    if (!subscription.isLive) return;
    const roomId = message.chat_room_id;
    this.#sentUpTo.set(roomId, Math.max(seq, this.#sentUpTo.get(roomId) ?? -1));
    this.#releasedRooms.get(roomId)?.add(message.id);
    subscription.push(messageTail(message));
    if (!message.metadata.delivery_status?.[this.#agent.id])
      subscription.connection.receipts?.pushed(message.id, roomId);
  }
}
