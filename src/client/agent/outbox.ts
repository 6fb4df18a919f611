import type { Posted } from "./types.js";

/** A promise that knows whether anyone has asked for its outcome. */
class WatchedPromise<Value> extends Promise<Value> {
  isWatched = false;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<Done = Value, Failed = never>(
    onDone?: ((value: Value) => Done | PromiseLike<Done>) | null,
    onFailed?: ((reason: unknown) => Failed | PromiseLike<Failed>) | null,
  ): Promise<Done | Failed> {
    this.isWatched = true;
    return super.then(onDone, onFailed);
  }
}

/** Sends a turn's posts in the order of the calls, whether or not the handler awaits them. */
export class Outbox {
  settled: Promise<unknown> = Promise.resolve();
  #unseenFailure: unknown;

  post(send: () => Promise<string>): Promise<Posted> {
    const sent = this.settled.then(send).then((id) => ({ id }));
    const result = new WatchedPromise<Posted>((resolve, reject) => sent.then(resolve, reject));
    this.settled = result.catch((error) => {
      if (!result.isWatched) this.#unseenFailure ??= error;
    });
    result.isWatched = false;
    return result;
  }

  /** Throws the failure of a post that nobody awaited, so that it fails the turn and not the process. */
  async flush(): Promise<void> {
    await this.settled;
    if (this.#unseenFailure) throw this.#unseenFailure;
  }
}
