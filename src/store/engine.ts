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
}

/** Names a table and, for rows that may exist already, its key and the columns to overwrite. */
export interface SaveTarget<Table extends keyof Tables = keyof Tables> {
  table: Table;
  onConflict?: { key: readonly string[]; update: readonly string[] };
}

export interface Writer extends Session {
  execute(statement: string): Promise<void>;
  /** Writes rows that all have the same keys, in as few round trips as the store allows. Not for bytes. */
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
   * The events reach the listener given at opening, in commit order, and never after a rollback.
   */
  transact(isolation: Isolation, work: (writer: Writer) => Promise<unknown[]>): Promise<void>;
  close(): Promise<void>;
}

export type EventListener = (events: unknown[]) => void;

/** The store itself failed, not the action. If that happened during the commit, the outcome is unknown. */
export class StoreUnavailableError extends Error {
  constructor(cause: unknown) {
    super(`The store is unavailable: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

export function conflictClause({ onConflict }: SaveTarget): string {
  if (!onConflict) return "";
  const assignments = onConflict.update.map((column) => `${column} = excluded.${column}`);
  return `on conflict (${onConflict.key.join(", ")}) do update set ${assignments.join(", ")}`;
}
