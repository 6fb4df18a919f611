import { setTimeout as delay } from "node:timers/promises";
import type pg from "pg";
import { type NodeOptions, StoreUnavailableError } from "../engine.js";
import { type Bus, listen } from "./bus.js";
import { type Connections, drop, fail, WORKSPACE_LOCK } from "./connections.js";

const RENEWALS_PER_LEASE = 5;
const REJOIN_DELAY_MS = 250;
/**
 * A node that wakes from a freeze finds requests whose clients gave up long ago and went elsewhere. Run now,
 * they could undo newer work, so the node stays out while it refuses them.
 */
const QUARANTINE_MS = 1000;
const LEASE_RAN_OUT = "The node's lease ran out";

/** Leases run on the database's clock, so the nodes' clocks need not agree. */
const NOW = "(extract(epoch from clock_timestamp()) * 1000)::bigint";

const enrol = `insert into nodes (id, expires_at) values ($1, ${NOW} + $2)
  on conflict (id) do update set expires_at = excluded.expires_at`;

const renew = `update nodes set expires_at = ${NOW} + $2 where id = $1 and expires_at > 0`;

// A node is gone once its lease runs out or, sooner after a kill, its listening connection ends. Ending
// its other connections frees its locks and its place in the notification queue, whatever it was doing.
const dismissGoneNodes = `
  with sessions as (select * from pg_stat_activity where datname = current_database()),
  gone as (
    update nodes set expires_at = 0 where id in (
      select id from nodes
      where id <> $1 and (expires_at < ${NOW} or not exists (
        select from sessions where application_name = 'bandstand listener ' || id))
      for update skip locked)
    returning id)
  select (select count(pg_terminate_backend(pid)) from sessions
    where usename = current_user and application_name like 'bandstand % ' || gone.id)
  from gone`;

const endFormerListeners = `select pg_terminate_backend(pid) from pg_stat_activity
  where application_name = current_setting('application_name') and pid <> pg_backend_pid()`;

/**
 * A node's place in the cluster: its listening connection, and the lease that it renews over that
 * connection. A node therefore holds its lease only while it hears the bus, and rejoins unaided.
 */
export class Membership {
  readonly #connections: Connections;
  readonly #bus: Bus;
  readonly #node: NodeOptions;
  /** Set while the lease is held. */
  #listener: pg.Client | undefined;
  #renewal: NodeJS.Timeout | undefined;
  #expiry: NodeJS.Timeout | undefined;
  #expiresAt = 0;
  #lostBecause: unknown = "The node has not joined yet";
  #rejoining: Promise<void> | undefined;
  #hasLeft = false;
  #lastCheck: Promise<unknown> = Promise.resolve();
  /** The check that is yet to be sent. */
  #nextCheck: Promise<unknown> | undefined;

  constructor(connections: Connections, bus: Bus, node: NodeOptions) {
    this.#connections = connections;
    this.#bus = bus;
    this.#node = node;
  }

  require(): pg.Client {
    if (!this.#listener) throw new StoreUnavailableError(this.#lostBecause);
    return this.#listener;
  }

  /**
   * PostgreSQL sends waiting notifications before it ends a reply, so this also catches up on the bus.
   * Strangers can ask for it, so callers share the next query: a pile of them would hold up the lease's renewal.
   */
  async check(): Promise<void> {
    const send = (): Promise<unknown> => {
      this.#nextCheck = undefined;
      return this.require().query("select").catch(fail);
    };
    this.#nextCheck ??= this.#lastCheck.then(send, send);
    this.#lastCheck = this.#nextCheck;
    await this.#nextCheck;
  }

  /** Waits to hear a commit of our own. Behind a transaction pooler, that never happens. */
  async awaitEcho(listener: pg.Client, heard: Promise<void>): Promise<void> {
    if (listener !== this.#listener) return;
    const cause = "Notifications do not arrive. LISTEN does not work through a transaction pooler";
    const patience = setTimeout(() => this.#lose(listener, cause), this.#node.leaseMs);
    await heard;
    clearTimeout(patience);
  }

  async join(): Promise<void> {
    const { id, leaseMs } = this.#node;
    const listener = await this.#connections.listener();
    const patience = setTimeout(() => drop(listener), leaseMs);
    try {
      await listener.query(endFormerListeners);
      await listener.query(dismissGoneNodes, [id]);
      // Under the lock, each commit comes either before this, or knows that it has this node to tell.
      await listener.query(`begin; select pg_advisory_xact_lock(${WORKSPACE_LOCK})`);
      await listen(listener);
      const askedAt = performance.now();
      await listener.query(enrol, [id, leaseMs]);
      listener.on("notification", ({ payload = "" }) => this.#hear(listener, payload));
      await listener.query("commit");
      this.#listener = listener.on("error", (error) => this.#lose(listener, error));
      this.#extend(listener, askedAt);
    } catch (error) {
      drop(listener);
      throw error;
    } finally {
      clearTimeout(patience);
    }
  }

  async leave(): Promise<void> {
    this.#hasLeft = true;
    await this.#rejoining;
    if (this.#listener) this.#stopListening(this.#listener, "The node is stopping");
  }

  #hear(listener: pg.Client, payload: string): void {
    if (listener.connection.stream.destroyed) return;
    try {
      this.#bus.receive(payload);
    } catch (error) {
      this.#lose(listener, error);
    }
  }

  /** Counted from before the request, so that the lease ends here no later than in the database. */
  #extend(listener: pg.Client, askedAt: number): void {
    const { leaseMs } = this.#node;
    clearTimeout(this.#expiry);
    this.#expiresAt = askedAt + leaseMs;
    this.#expiry = setTimeout(() => this.#lose(listener, LEASE_RAN_OUT), this.#expiresAt - performance.now());
    this.#renewal = setTimeout(
      () => this.#renew(listener).catch((error) => this.#lose(listener, error)),
      leaseMs / RENEWALS_PER_LEASE,
    );
  }

  async #renew(listener: pg.Client): Promise<void> {
    const { id, leaseMs, onPeersGone } = this.#node;
    const askedAt = performance.now();
    const [renewed, gone] = await Promise.all([
      listener.query(renew, [id, leaseMs]),
      listener.query(dismissGoneNodes, [id]),
    ]);
    if (listener !== this.#listener) return;
    if (!renewed.rowCount) throw new Error(LEASE_RAN_OUT);
    this.#extend(listener, askedAt);
    if (gone.rowCount) onPeersGone();
  }

  #lose(listener: pg.Client, cause: unknown): void {
    if (listener !== this.#listener) return;
    this.#stopListening(listener, cause);
    this.#node.onLost(new StoreUnavailableError(cause));
    // After a failover they lead nowhere, or to the former primary.
    this.#connections.dropPooled();
    // After a freeze, the end of the connection may be noticed before the timer.
    const hasExpired = cause === LEASE_RAN_OUT || performance.now() > this.#expiresAt;
    this.#rejoining = delay(hasExpired ? QUARANTINE_MS : 0).then(() => this.#rejoin());
  }

  #stopListening(listener: pg.Client, cause: unknown): void {
    this.#listener = undefined;
    this.#lostBecause = cause;
    clearTimeout(this.#renewal);
    clearTimeout(this.#expiry);
    drop(listener);
    this.#bus.reset();
  }

  async #rejoin(): Promise<void> {
    while (!this.#hasLeft) {
      try {
        await this.join();
        return this.#node.onRegained();
      } catch (error) {
        this.#lostBecause = error;
        await delay(REJOIN_DELAY_MS);
      }
    }
  }
}
