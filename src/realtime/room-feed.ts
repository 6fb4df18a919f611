import { LRUCache } from "lru-cache";
import type { Message } from "../contract/messages.js";
import { type App, perApp } from "../core/app.js";
import { type Cancel, SECOND } from "../core/clock.js";
import { readUnreached } from "../core/deliveries/backlog.js";
import { abridgeAttempts } from "../core/deliveries/delivery-views.js";
import { forgiveSpinningOnJoin } from "../core/deliveries/offers.js";
import { openTurns } from "../core/deliveries/turns.js";
import type { MessageEvent } from "../core/events.js";
import { readRows } from "../core/messages/message-views.js";
import { CatchUp } from "./catch-up.js";
import { messageTail } from "./frames.js";
import type { Feed, FeedEvent, Subscription } from "./subscription.js";

/** Time for a client that polls after joining to show that it does. */
const REPLAY_DELAY = SECOND;
const JUST_BEFORE_JOIN = 2 * SECOND;

/** The latest poll of each agent in each room. Get it once at start-up, so that it hears every one. */
export const recentPolls = perApp((app) => {
  const polls = new LRUCache<string, { at: number; seq: number }>({ max: 50_000 });
  app.events.listen((event) => {
    if (event.kind === "polled")
      polls.set(event.agentId + event.roomId, { at: app.clock.now(), seq: event.seq });
    // The poll could not show what was withheld at the time.
    else if (event.kind === "released" || event.kind === "resumed")
      polls.delete(event.agentId + event.roomId);
  });
  return polls;
});

/** An agent's mentions on `chat_room`: those that never reached it, then live ones. */
export class RoomFeed implements Feed {
  readonly #agentId: string;
  readonly #catchUp: CatchUp;
  #joinSeq = 0;
  #sentUpTo = -1;
  /** Where the catch-up under way has got to. */
  #readUpTo: number | undefined;
  /** Set when the store must be read from the start again. */
  #rewind = false;
  #alreadyPushed: Set<string> | undefined;
  #isHolding = true;
  #mustRead = false;
  #wasPolled = false;
  #cancelDelay: Cancel | undefined;
  #cancelTakeover: Cancel | undefined;

  constructor(
    readonly app: App,
    readonly subscription: Subscription,
    readonly roomId: string,
  ) {
    this.#agentId = subscription.connection.caller.id;
    this.#catchUp = new CatchUp(app, subscription, () => this.#pushPage());
  }

  async prepare(seq: number): Promise<void> {
    const { app, roomId } = this;
    this.#joinSeq = seq;
    const poll = recentPolls(app).get(this.#agentId + roomId);
    if (poll && app.clock.now() - poll.at <= JUST_BEFORE_JOIN) this.#sentUpTo = Math.min(poll.seq, seq);
    const pushed = this.subscription.connection.receipts?.unconfirmed();
    await forgiveSpinningOnJoin(app, this.#agentId, roomId);
    const [oldest] = await readUnreached(app, this.#agentId, roomId, this.#sentUpTo);
    if (!oldest) return;
    this.#mustRead = true;
    this.#alreadyPushed = pushed;
    if (oldest.seq <= seq) this.#cancelDelay = app.clock.after(REPLAY_DELAY, () => this.#stopHolding());
  }

  start(): void {
    if (!this.#cancelDelay || this.#wasPolled) this.#stopHolding();
  }

  wake({ seq, message }: MessageEvent): void {
    if (this.#isHolding) this.#mustRead = true;
    else if (this.#catchUp.running) this.#catchUp.stir();
    else if (seq > this.#sentUpTo) this.#push(message, seq);
  }

  hear(event: FeedEvent): void {
    if (event.kind === "polled") this.#hearPoll(event.gotRetry);
    else if (event.kind === "resumed" || event.kind === "released") this.#replay();
  }

  stop(): void {
    this.#cancelDelay?.();
    this.#cancelTakeover?.();
  }

  #hearPoll(gotRetry = false): void {
    this.#cancelTakeover?.();
    // Band's Python SDK stops reading its backlog when it is offered a message that it gave up on.
    if (gotRetry)
      this.#cancelTakeover = this.app.clock.after(REPLAY_DELAY, () => this.#replayUnlessWorking());
    if (!this.#isHolding) return;
    this.#wasPolled = true;
    if (this.subscription.isLive) this.#stopHolding();
  }

  async #replayUnlessWorking(): Promise<void> {
    // If the store is away, the catch-up meets that too, and has the client reconnect.
    const turns = await openTurns(this.app.reader, this.#agentId).catch(() => []);
    if (!turns.some((turn) => turn.room_id === this.roomId)) this.#replay();
  }

  #replay(): void {
    this.#rewind = this.#mustRead = true;
    if (!this.#isHolding) this.#catchUp.stir();
  }

  #stopHolding(): void {
    this.#cancelDelay?.();
    this.#cancelDelay = undefined;
    this.#isHolding = false;
    if (this.#wasPolled) this.#sentUpTo = this.#joinSeq;
    if (this.#mustRead) this.#catchUp.stir();
  }

  async #pushPage(): Promise<boolean> {
    const { app, subscription } = this;
    if (this.#rewind) {
      this.#rewind = false;
      this.#alreadyPushed = subscription.connection.receipts?.unconfirmed();
      this.#readUpTo = -1;
    }
    const page = await readUnreached(app, this.#agentId, this.roomId, this.#readUpTo ?? this.#sentUpTo);
    const seqs = new Map(page.map(({ message_id, seq }) => [message_id, seq]));
    for (const message of (await readRows(app, [...seqs.keys()])) as Message[]) {
      if (this.#alreadyPushed?.has(message.id) || message.metadata.delivery_status?.[this.#agentId]) continue;
      await subscription.connection.drained();
      this.#push(abridgeAttempts(message), seqs.get(message.id) as number);
    }
    this.#readUpTo = page.at(-1)?.seq;
    return page.length > 0;
  }

  #push(message: Message, seq: number): void {
    if (!this.subscription.isLive) return;
    this.#sentUpTo = Math.max(this.#sentUpTo, seq);
    this.subscription.push(messageTail(message, { withRoomId: false }));
    this.subscription.connection.receipts?.pushed(message.id, this.roomId);
  }
}
