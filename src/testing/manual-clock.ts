import type { Cancel, Clock } from "../core/clock.js";

interface Timer {
  at: number;
  task(): void | Promise<void>;
}

/** A clock that stands still until a test moves it. */
export class ManualClock implements Clock {
  #now = Date.now();
  readonly #timers = new Set<Timer>();

  now(): number {
    return this.#now;
  }

  after(ms: number, task: Timer["task"]): Cancel {
    const timer = { at: this.#now + ms, task };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** Jumps ahead, as a machine does that wakes from sleep, then runs each task that fell due to its end. */
  async advance(ms: number): Promise<void> {
    this.#now += ms;
    const due = [...this.#timers].filter(({ at }) => at <= this.#now).sort((a, b) => a.at - b.at);
    for (const timer of due) if (this.#timers.delete(timer)) await timer.task();
  }
}
