import { CloseCode } from "../contract/channel.js";
import type { App } from "../core/app.js";
import type { Subscription } from "./subscription.js";

/** Repeats a read of the store until it finds nothing more, and nothing has happened meanwhile. */
export class CatchUp {
  #running = false;
  #stirred = false;

  /** `step` resolves to whether there may be more. */
  constructor(
    readonly app: App,
    readonly subscription: Subscription,
    readonly step: () => Promise<boolean>,
  ) {}

  get running(): boolean {
    return this.#running;
  }

  stir(): void {
    this.#stirred = true;
    if (!this.#running) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    try {
      while (this.#stirred && this.subscription.isLive) {
        this.#stirred = false;
        if (!(await this.step())) continue;
        this.#stirred = true;
        // SQLite answers at once, so a long backlog would otherwise keep every other room waiting.
        await new Promise(setImmediate);
      }
    } catch (err) {
      // Going on would leave a silent gap. The client reconnects, and catches up then.
      if (this.subscription.isLive) {
        this.app.log.warn({ err }, "A backlog could not be read");
        this.subscription.connection.end(CloseCode.Restart, "The backlog could not be read");
      }
    } finally {
      this.#running = false;
    }
  }
}
