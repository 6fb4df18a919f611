/** Tells a reader that there may be news. A ring is kept until it is heard, so none is missed during a read. */
export class Doorbell {
  #hasRung = false;
  #wake = (): void => {};

  readonly ring = (): void => {
    this.#hasRung = true;
    this.#wake();
  };

  /** Resolves at the first ring since the last call, or on an abort. For one reader. */
  async next(signal?: AbortSignal): Promise<void> {
    if (!this.#hasRung && !signal?.aborted) {
      signal?.addEventListener("abort", this.ring);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      signal?.removeEventListener("abort", this.ring);
    }
    this.#hasRung = false;
  }
}
