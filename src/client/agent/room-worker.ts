import type { limits } from "../../contract/limits.js";
import type { Message } from "../../contract/messages.js";
import { type AbortKind, messageOf, NotFoundError, TurnAbortedError } from "../errors.js";
import { backoffMs, onAbort, sleep } from "../waiting.js";
import { ActivitySignal } from "./activity.js";
import { statusOf } from "./reading.js";
import type { RoomApi } from "./room-api.js";
import type { Slots } from "./slots.js";
import { startTurn } from "./turn.js";
import type { Handler } from "./types.js";

/** Past this, a retry waits for the server to offer it again. */
const RETRIES_REMEMBERED = 1000;
const CUT_OFF_ATTEMPTS = 3;
/** How long a room waits for a handler that was told to abort. */
const ABORT_GRACE_MS = 10_000;
const ERROR_CHARACTERS: (typeof limits)["attempt_error_characters"] = 4000;

export interface Crew {
  handler: Handler;
  slots: Slots;
  /** By room: the mention whose turn a stop cut off, which is no sign of a crash. */
  stopped: Map<string, string>;
  report(error: unknown, message?: Message): void;
}

/** Whether the agent keeps dying on this message, which then never gets as far as being marked failed. */
function keepsBeingCutOff({ metadata }: Message, agentId: string): boolean {
  const attempts = metadata.delivery_status?.[agentId]?.attempts ?? [];
  const cutOff = attempts.filter(({ status }) => status === "processing");
  return cutOff.length >= CUT_OFF_ATTEMPTS && cutOff.at(-1) === attempts.at(-1);
}

/**
 * Works through one room's mentions, one at a time. A push only wakes it, and it reads each mention when its turn
 * comes: so a backlog stays on the server, a repeated push is harmless, and skips and edits take effect.
 */
export class RoomWorker {
  /** Resolves when the room has nothing left to do. */
  readonly done: Promise<void>;
  /** A push of a failed mention is its offer, after which the room's queue holds it back. */
  readonly #retries = new Set<string>();
  #wasWoken = false;
  #turn: AbortController | undefined;
  #onNews: (() => void) | undefined;

  constructor(
    readonly crew: Crew,
    readonly room: RoomApi,
    onIdle: () => void,
  ) {
    this.done = this.#work(onIdle);
  }

  wake(message: Message): void {
    const isRetry = statusOf(message, this.room.me.id) === "failed";
    if (isRetry && this.#retries.size < RETRIES_REMEMBERED) this.#retries.add(message.id);
    this.#wasWoken = true;
    this.#onNews?.();
  }

  abort(kind: AbortKind): void {
    this.#turn?.abort(new TurnAbortedError(kind));
  }

  /** A stop or a removal is not pushed again after a reconnect, but it leaves the room's queue empty. */
  async checkMissedOrders(): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    try {
      if (!(await this.room.next())) turn.abort(new TurnAbortedError("stop"));
    } catch (error) {
      if (error instanceof NotFoundError) turn.abort(new TurnAbortedError("removed"));
    }
  }

  async #work(onIdle: () => void): Promise<void> {
    const { signal } = this.room;
    for (let failures = 0, mayHaveMore = true; (mayHaveMore || this.#wasWoken) && !signal.aborted; ) {
      try {
        mayHaveMore = await this.crew.slots.use(() => this.#takeOne());
        failures = 0;
      } catch (error) {
        if (signal.aborted) break;
        this.crew.report(error);
        mayHaveMore = true;
        await sleep(backoffMs(failures++), signal).catch(() => {});
      }
    }
    onIdle();
  }

  /** Resolves to false if there was nothing to take. */
  async #takeOne(): Promise<boolean> {
    this.#wasWoken = false;
    let message: Message | undefined;
    try {
      message = (await this.room.next()) ?? (await this.#nextRetry());
      if (message) await this.#attempt(message);
    } catch (error) {
      // The room or the message is gone.
      if (!(error instanceof NotFoundError)) throw error;
    }
    return message !== undefined;
  }

  async #nextRetry(): Promise<Message | undefined> {
    for (const id of this.#retries) {
      const row = await this.room.row(id);
      if (row?.message_type === "text" && statusOf(row, this.room.me.id) === "failed") return row;
      // It was skipped or deleted while it waited.
      this.#retries.delete(id);
    }
    return undefined;
  }

  async #attempt(message: Message): Promise<void> {
    const { room } = this;
    this.#retries.delete(message.id);
    const wasStopped = this.crew.stopped.get(room.id) === message.id;
    if (!wasStopped && keepsBeingCutOff(message, room.me.id)) {
      const problem = `The agent crashed or was shut down in ${CUT_OFF_ATTEMPTS} or more attempts at this message.`;
      this.crew.report(new Error(problem), message);
      return room.closeAttempt(message.id, problem);
    }
    const turn = new AbortController();
    this.#turn = turn;
    const stopListening = onAbort(room.signal, () => this.abort("shutdown"));
    try {
      const attempt = await room.openAttempt(message.id);
      if (attempt === undefined) return;
      this.crew.stopped.delete(room.id);
      const failure = await this.#run(message, attempt, turn.signal);
      const abortKind = (turn.signal.reason as TurnAbortedError | undefined)?.kind;
      this.abort("finished");
      if (abortKind === "stop") this.crew.stopped.set(room.id, message.id);
      // Any other abort leaves the attempt open, and the server offers the mention again.
      if (abortKind === "interrupt" || (!abortKind && !failure)) {
        await room.closeAttempt(message.id);
      } else if (failure && !abortKind) {
        this.crew.report(failure.error, message);
        const problem = messageOf(failure.error).trim() || "The handler failed.";
        await room.closeAttempt(message.id, problem.slice(0, ERROR_CHARACTERS));
      }
    } finally {
      stopListening();
      this.#turn = undefined;
    }
  }

  async #run(
    message: Message,
    attempt: number,
    signal: AbortSignal,
  ): Promise<{ error: unknown } | undefined> {
    if (signal.aborted) return undefined;
    const { handler, slots } = this.crew;
    const activity = new ActivitySignal(this.room);
    const news = (): Promise<void> =>
      new Promise((resolve) => {
        this.#onNews = resolve;
      });
    const { turn, outbox } = startTurn({
      room: this.room.until(signal),
      message,
      attempt,
      activity,
      slots,
      news,
    });
    async function handle(): Promise<void> {
      try {
        const result = await handler(turn);
        if (typeof result === "string" && result.trim()) await turn.reply(result);
      } finally {
        await outbox.flush();
      }
    }
    try {
      await withGrace(handle(), signal);
      return undefined;
    } catch (error) {
      return { error };
    } finally {
      await activity.end();
    }
  }
}

/** Settles as `work` does, or a while after the signal aborts. */
function withGrace(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stopListening = onAbort(signal, () => {
      timer = setTimeout(resolve, ABORT_GRACE_MS);
    });
    work.then(resolve, reject).finally(() => {
      stopListening();
      clearTimeout(timer);
    });
  });
}
