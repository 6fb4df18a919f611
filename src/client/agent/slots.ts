/** Limits how many turns run at once. Rooms take turns in the order that they asked. */
export class Slots {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  async use<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise<void>((resolve) => this.#waiting.add(resolve));
    return work().finally(() => this.#release());
  }

  /** Lets another room use the caller's slot during a wait. The caller then goes on at once, even over the limit. */
  lend<Result>(wait: Promise<Result>): Promise<Result> {
    this.#release();
    return wait.finally(() => {
      this.#free -= 1;
    });
  }

  #release(): void {
    const [next] = this.#waiting;
    if (next && this.#free >= 0) {
      this.#waiting.delete(next);
      next();
    } else {
      this.#free += 1;
    }
  }
}
