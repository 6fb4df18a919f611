import type pg from "pg";
import { fail } from "./connections.js";

/** One transaction's statements. Those of one tick leave in one packet, and none waits for an earlier reply. */
export class Pipeline {
  readonly #client: pg.Client;
  /** The first failure of a statement that nobody waited for, which is why all later ones fail. */
  #failure: unknown;

  constructor(client: pg.Client) {
    this.#client = client;
  }

  query(config: pg.QueryConfig): Promise<pg.QueryResult> {
    return this.#submit(config).catch((error) => fail(this.#failure ?? error));
  }

  /** Sends a statement whose failure shows at the next `query`, or at the commit. */
  send(config: pg.QueryConfig): Promise<pg.QueryResult | undefined> {
    return this.#submit(config).catch((error) => {
      this.#failure ??= error;
      return undefined;
    });
  }

  async commit(): Promise<void> {
    const { command } = await this.query({ text: "commit" });
    // PostgreSQL answers the commit of a failed transaction with a rollback, and no error.
    if (this.#failure) fail(this.#failure);
    if (command !== "COMMIT") throw new Error("The transaction went on after one of its statements failed.");
  }

  #submit(config: pg.QueryConfig): Promise<pg.QueryResult> {
    if (this.#failure) return Promise.reject(this.#failure);
    const { stream } = this.#client.connection;
    if (!stream.writableCorked) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return this.#client.query(config);
  }
}
