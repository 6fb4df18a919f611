import { randomUUID } from "node:crypto";
import pg from "pg";
import {
  DEFAULT_LEASE_SECONDS,
  type Engine,
  type EventListener,
  type Isolation,
  messageOf,
  type NodeOptions,
  type Writer,
} from "../engine.js";
import { Bus } from "./bus.js";
import { Connections, fail, WORKSPACE_LOCK } from "./connections.js";
import { Membership } from "./membership.js";
import { Pipeline } from "./pipeline.js";
import { named, PostgresSession, postgresDialect } from "./postgres-session.js";

type Work = (writer: Writer) => Promise<unknown[]>;

const READERS = 8;
const DEADLOCK = "40P01";
const OLDEST_RELEASE = 15;

const begin: Record<Isolation, string> = {
  exclusive: `begin; select pg_advisory_xact_lock(${WORKSPACE_LOCK})`,
  // For a small batch, PostgreSQL would plan each prepared lookup anew, which costs more than running it.
  shared: `begin; set local plan_cache_mode = force_generic_plan;
    select pg_advisory_xact_lock_shared(${WORKSPACE_LOCK})`,
};

class PostgresEngine implements Engine {
  readonly dialect = postgresDialect;
  readonly reader: PostgresSession;
  readonly #connections: Connections;
  readonly #readers: pg.Pool;
  readonly #writers: pg.Pool;
  readonly #writer: PostgresSession;
  readonly #bus: Bus;
  readonly #node: NodeOptions | undefined;
  /** Absent in a command, which tells the nodes of its writes but does not listen. */
  #membership: Membership | undefined;
  #current!: { pipeline: Pipeline; isolation: Isolation; forcesGenericPlans: boolean };

  constructor(url: string, onEvents: EventListener, node: NodeOptions | undefined) {
    const id = node?.id ?? randomUUID();
    this.#node = node;
    this.#bus = new Bus(id, onEvents);
    this.#connections = new Connections(url, id, node?.leaseMs ?? DEFAULT_LEASE_SECONDS * 1000);
    this.#readers = this.#connections.pool("reader", { max: READERS });
    this.#writers = this.#connections.pool("writer", { max: 1, idleTimeoutMillis: 0, pipeline: true });
    this.reader = new PostgresSession(async (config) => {
      this.#membership?.require();
      return this.#readers.query(config).catch(fail);
    });
    this.#writer = new PostgresSession(
      (config) => this.#queryInTransaction(config),
      async (config) => {
        const { pipeline, isolation } = this.#current;
        // A batch stands or falls as a whole, so its rows can share the commit's round trip.
        if (isolation === "shared") void pipeline.send(config);
        else await pipeline.query(config);
      },
    );
  }

  async inspect(): Promise<void> {
    const { address } = this.#connections;
    const { rows } = await this.#readers
      .query(`select current_setting('server_version_num')::int / 10000 as release,
        current_setting('server_encoding') as encoding, pg_is_in_recovery() as standby`)
      .catch((error) => {
        throw new Error(`Could not connect to PostgreSQL at ${address}: ${messageOf(error)}`);
      });
    const { release, encoding, standby } = rows[0];
    if (release < OLDEST_RELEASE) {
      throw new Error(`${address} runs PostgreSQL ${release}. Bandstand needs ${OLDEST_RELEASE} or later.`);
    }
    if (encoding !== "UTF8") {
      throw new Error(`The database ${address} has the encoding ${encoding}. Create one with UTF8.`);
    }
    if (standby) throw new Error(`${address} is a read-only standby. Give the primary's URL.`);
  }

  async join(): Promise<void> {
    if (!this.#node) return;
    this.#membership = new Membership(this.#connections, this.#bus, this.#node);
    await this.#membership.join();
  }

  async check(): Promise<void> {
    await this.#membership?.check();
  }

  async transact(isolation: Isolation, work: Work): Promise<void> {
    try {
      await this.#attempt(isolation, work);
    } catch (error) {
      if (!(error instanceof pg.DatabaseError && error.code === DEADLOCK)) throw error;
      // Alone in the workspace, it cannot meet another.
      await this.#attempt("exclusive", work);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#readers.end(), this.#writers.end()]);
    await this.#membership?.leave();
  }

  #queryInTransaction(config: pg.QueryConfig): Promise<pg.QueryResult> {
    const current = this.#current;
    // A query that is not prepared is planned anyway, and may need its values to find a partial index.
    if (current.forcesGenericPlans && !config.name) {
      current.forcesGenericPlans = false;
      void current.pipeline.send({ text: "set local plan_cache_mode = auto" });
    }
    return current.pipeline.query(config);
  }

  async #attempt(isolation: Isolation, work: Work): Promise<void> {
    const listener = this.#membership?.require();
    const client = await this.#writers.connect().catch(fail);
    const pipeline = new Pipeline(client as unknown as pg.Client);
    this.#current = { pipeline, isolation, forcesGenericPlans: isolation === "shared" };
    let heard: Promise<void> | undefined;
    try {
      // The timeout finds a connection that died unnoticed while idle.
      const opening = { text: begin[isolation], query_timeout: this.#connections.leaseMs };
      void pipeline.send(opening);
      const peers =
        listener &&
        pipeline.send(named("select from nodes where id <> $1 limit 1", [this.#connections.owner]));
      const events = await work(this.#writer);
      if (events.length > 0) {
        const isAlone = (await peers)?.rowCount === 0;
        const announcement = this.#bus.announce(events, !isAlone);
        void pipeline.send(announcement.statement);
        heard = announcement.heard;
      }
      await pipeline.commit();
      client.release();
    } catch (error) {
      const broken = await client.query("rollback").then(
        () => false,
        () => true,
      );
      client.release(broken);
      throw error;
    }
    if (listener && heard) await this.#membership?.awaitEcho(listener, heard);
  }
}

export async function openPostgres(
  url: string,
  onEvents: EventListener,
  node?: NodeOptions,
): Promise<Engine> {
  const engine = new PostgresEngine(url, onEvents, node);
  try {
    await engine.inspect();
    return engine;
  } catch (error) {
    await engine.close();
    throw error;
  }
}
