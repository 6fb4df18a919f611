import pg from "pg";
import { StoreUnavailableError } from "../engine.js";

/** The advisory lock that stands for the whole workspace. */
export const WORKSPACE_LOCK = 0x62616e64;

const CONNECT_TIMEOUT_MS = 5000;

/** Errors of connection, resources, locks, standbys and shutdown, as opposed to those of one statement. */
export function fail(error: unknown): never {
  const isStatementError =
    error instanceof pg.DatabaseError && !/^(08|25006|25P0[34]|28|3D|53|55P03|57|58)/.test(error.code ?? "");
  throw isStatementError || error instanceof StoreUnavailableError ? error : new StoreUnavailableError(error);
}

/** Names the database without its password. */
function addressOf(url: string): string {
  // An unescaped password ends the host early, and part of it would be shown as a port or a database.
  const hasStrayAt = /^\w+:\/\/[^/?#]*[/?#][^=]*@/.test(url);
  if (hasStrayAt || !URL.canParse(url.replace("@/", "@socket/"))) {
    throw new Error(
      "The database URL is malformed. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
        "and percent-encode any of / ? # @ % in the password.",
    );
  }
  const { host, port, database } = new pg.Client(url);
  return `${host}:${port}/${database}`;
}

/** A broken connection also fails its next query, which is where it is handled. */
function ignoreUntilNextQuery(): void {}

/** Opens this process's connections, all with the settings that our guarantees rest on. */
export class Connections {
  readonly address: string;
  readonly #config: pg.ClientConfig;
  readonly #pooled = new Set<pg.Client>();

  constructor(
    url: string,
    /** Ends each connection's `application_name`, by which other nodes find a dead one's. */
    readonly owner: string,
    readonly leaseMs: number,
  ) {
    this.address = addressOf(url);
    const types = new pg.TypeOverrides();
    // Every integer that we store is below 2^53.
    types.setTypeParser(pg.types.builtins.INT8, Number);
    types.setTypeParser(pg.types.builtins.NUMERIC, Number);
    this.#config = {
      connectionString: url,
      types,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: leaseMs,
    };
  }

  pool(role: "reader" | "writer", config: pg.PoolConfig): pg.Pool {
    const onConnect = async (client: pg.ClientBase): Promise<void> => {
      const pooled = client as pg.Client;
      this.#pooled.add(pooled);
      pooled.on("error", ignoreUntilNextQuery).once("end", () => this.#pooled.delete(pooled));
      await client.query(this.#setUp(role));
    };
    return new pg.Pool({ ...this.#config, ...config, onConnect }).on("error", ignoreUntilNextQuery);
  }

  async listener(): Promise<pg.Client> {
    const client = new pg.Client({ ...this.#config, pipeline: true }).on("error", ignoreUntilNextQuery);
    await client.connect();
    // It writes only leases, which a crash of the database ends anyway. A sync would hold up events.
    const text = `${this.#setUp("listener")}; set synchronous_commit = off`;
    await client.query({ text, query_timeout: CONNECT_TIMEOUT_MS } as pg.QueryConfig).catch((error) => {
      drop(client);
      throw error;
    });
    return client;
  }

  /** Fails every query under way. A database that has gone silent would otherwise keep them waiting. */
  dropPooled(): void {
    for (const client of this.#pooled) drop(client);
  }

  // Statements and not start-up options, which the URL's own `options` would replace.
  #setUp(role: string): string {
    return `
      set application_name = 'bandstand ${role} ${this.owner}';
      set default_transaction_isolation = 'read committed';
      select set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false);
      -- A frozen node's transaction is ended well before those that wait for it give up.
      set idle_in_transaction_session_timeout = ${Math.ceil(this.leaseMs / 3)};
      set lock_timeout = ${Math.ceil((this.leaseMs * 2) / 3)};
      -- Every hot query has an index, but a plan cached while a table was nearly empty would ignore it.
      set enable_seqscan = off;
      set jit = off`;
  }
}

/** Closes without the goodbye that a dead peer would never answer. */
export function drop(client: pg.Client): void {
  client.connection.stream.destroy();
}
