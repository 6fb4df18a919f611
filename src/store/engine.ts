import type { Expression, Insertable, Kysely, SqlBool } from "kysely";
import type { ColumnTypes } from "./migrations/migration.js";
import type { PreparedQuery } from "./prepared-query.js";
import type { Tables } from "./tables/index.js";

type Values = readonly (string | number)[];

/** The SQL that the two stores spell differently. */
export interface Dialect {
  name: "sqlite" | "postgres";
  columnTypes: ColumnTypes;
  /** Tests a column against a whole array bound as one parameter, so the statement's text never varies. */
  oneOf(column: string, values: Values | Expression<Values>): Expression<SqlBool>;
  /** Ends a select whose rows must stay as read until the commit. */
  forUpdate: Expression<unknown>;
}

export interface Session {
  readonly dialect: Dialect;
  /** Builds its query on each call. Hot paths use `run`. */
  readonly db: Kysely<Tables>;
  run<Args, Row>(query: PreparedQuery<Args, Row>, args: Args): Promise<Row[]>;
  /**
   * For work that follows behind the sends. It sees every committed action, but may miss the latest
   * batches, each as a whole. That spares SQLite the filing of its staged rows.
   */
  readonly behind: Session;
}

/** Names a table and, for rows that may exist already, its key and the columns to overwrite. */
export interface SaveTarget<Table extends keyof Tables = keyof Tables> {
  table: Table;
  onConflict?: { key: readonly string[]; update: readonly string[] };
}

export interface Writer extends Session {
  /**
   * Stays the same object while this process's `shared` transactions are the only writers, all of them commit,
   * and they change rooms, messages and deliveries with `saveMany` alone. Absent in an `exclusive` transaction,
   * and in a store that cannot tell.
   */
  readonly epoch?: object | undefined;
  execute(statement: string): Promise<void>;
  /**
   * Writes rows that all have the same keys, in as few round trips as the store allows. A `shared` transaction
   * must give each row whole and current, even where it overwrites only some columns.
   */
  saveMany<Table extends keyof Tables>(
    target: SaveTarget<Table>,
    rows: readonly Insertable<Tables[Table]>[],
  ): Promise<void>;
}

/**
 * `exclusive` runs alone in the whole workspace, so it needs no further locks.
 * `shared` may overlap other `shared` transactions, and must lock the rows that it depends on.
 */
export type Isolation = "exclusive" | "shared";

export interface Engine {
  readonly dialect: Dialect;
  /** Sees committed data only. */
  readonly reader: Session;
  /**
   * Runs `work`, which returns its events, and resolves once the commit is on disk. One call at a time.
   * The events reach every server's listener in commit order, and never after a rollback. This server's
   * listener has had them by then, unless the server lost its place meanwhile.
   */
  transact(isolation: Isolation, work: (writer: Writer) => Promise<unknown[]>): Promise<void>;
  /** Starts to hear other processes' events, if this is a server. Call once the tables exist. */
  join(): Promise<void>;
  /** Resolves once every event committed so far has been heard. Rejects if the store cannot be used. */
  check(): Promise<void>;
  close(): Promise<void>;
}

export const DEFAULT_LEASE_SECONDS = 15;

/** What a server gives its store. A command gives none: it writes, but hears nothing. */
export interface NodeOptions {
  id: string;
  /** How long the others wait for a silent node before they take it for dead. */
  leaseMs: number;
  /** Events are being missed, and every query fails, until `onRegained`. */
  onLost(cause: Error): void;
  onRegained(): void;
  /** Repeats for as long as `nodes` has rows of nodes that are gone. */
  onPeersGone(): void;
}

export type EventListener = (events: unknown[]) => void;

/** A connection that was refused at each of a host's addresses has a code, but no message. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || String((error as { code?: string }).code) : String(error);
}

/** The store itself failed, not the action. If that happened during the commit, the outcome is unknown. */
export class StoreUnavailableError extends Error {
  constructor(cause: unknown) {
    super(`The store is unavailable: ${messageOf(cause)}`, { cause });
  }
}

export function conflictClause({ onConflict }: SaveTarget): string {
  if (!onConflict) return "";
  const assignments = onConflict.update.map((column) => `${column} = excluded.${column}`);
  return `on conflict (${onConflict.key.join(", ")}) do update set ${assignments.join(", ")}`;
}
