import { onAbort } from "../client/waiting.js";

/** A turn's time limit. Its signal also aborts when the turn's own does. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #stopListening: () => void;
  #leftMs: number;
  #runningSince = 0;
  #timer: NodeJS.Timeout | undefined;
  #pauses = 0;

  constructor(
    readonly seconds: number,
    turnSignal: AbortSignal,
  ) {
    this.#leftMs = seconds * 1000;
    this.#stopListening = onAbort(turnSignal, () => this.#controller.abort(turnSignal.reason));
    this.#run();
  }

  /** Completes "The program". */
  get overrun(): string {
    return `did not finish within the limit of ${this.seconds} second${this.seconds === 1 ? "" : "s"}`;
  }

  /** Time spent waiting for a person does not count. */
  async pausedFor<Result>(wait: Promise<Result>): Promise<Result> {
    if (this.#pauses++ === 0) {
      clearTimeout(this.#timer);
      this.#leftMs -= performance.now() - this.#runningSince;
    }
    try {
      return await wait;
    } finally {
      if (--this.#pauses === 0) this.#run();
    }
  }

  end(): void {
    this.#pauses = Number.POSITIVE_INFINITY;
    clearTimeout(this.#timer);
    this.#stopListening();
  }

  #run(): void {
    this.#runningSince = performance.now();
    if (this.seconds === 0) return;
    const expire = (): void => this.#controller.abort(new Error(`The program ${this.overrun}.`));
    this.#timer = setTimeout(expire, Math.max(0, this.#leftMs));
  }
}
