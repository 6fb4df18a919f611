import pg from "pg";
import {
  type Engine,
  type EventListener,
  type Isolation,
  StoreUnavailableError,
  type Writer,
} from "../engine.js";
import { PostgresSession, postgresDialect } from "./postgres-session.js";

/** The advisory lock that stands for the whole workspace. */
const WORKSPACE_LOCK = 0x62616e64;

const begin: Record<Isolation, string> = {
  exclusive: `begin; select pg_advisory_xact_lock(${WORKSPACE_LOCK})`,
  shared: `begin; select pg_advisory_xact_lock_shared(${WORKSPACE_LOCK})`,
};

/** Errors of connection, resources, locks and shutdown, as opposed to those of one statement. */
function asStoreError(error: unknown): unknown {
  const isStatementError =
    error instanceof pg.DatabaseError && !/^(08|25P03|53|55P03|57|58)/.test(error.code ?? "");
  return isStatementError ? error : new StoreUnavailableError(error);
}

function fail(error: unknown): never {
  throw asStoreError(error);
}

function createPool(url: string, config: pg.PoolConfig): pg.Pool {
  const types = new pg.TypeOverrides();
  // Every integer that we store is below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const pool = new pg.Pool({ connectionString: url, types, connectionTimeoutMillis: 5000, ...config });
  // A broken connection also fails its next query, which is where it is handled.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

export function openPostgres(url: string, onEvents: EventListener): Engine {
  // Every hot query has an index, but a plan cached while a table was nearly empty would ignore it.
  const options = "-c enable_seqscan=off -c jit=off";
  const readers = createPool(url, { max: 8, options });
  const writers = createPool(url, { max: 1, options, idleTimeoutMillis: 0, pipeline: true });
  let client: pg.PoolClient;
  const writer = new PostgresSession((config) => client.query(config).catch(fail));

  return {
    dialect: postgresDialect,
    reader: new PostgresSession((config) => readers.query(config).catch(fail)),

    async transact(isolation: Isolation, work: (writer: Writer) => Promise<unknown[]>): Promise<void> {
      client = await writers.connect().catch(fail);
      let events: unknown[];
      try {
        await writer.execute(begin[isolation]);
        events = await work(writer);
        await writer.execute("commit");
        client.release();
      } catch (error) {
        const broken = await client.query("rollback").then(
          () => false,
          () => true,
        );
        client.release(broken);
        throw error;
      }
      onEvents(events);
    },

    async close(): Promise<void> {
      await Promise.all([readers.end(), writers.end()]);
    },
  };
}
