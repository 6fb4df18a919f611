import { type Expression, isExpression, Kysely, PostgresDialect, type PostgresPool, sql } from "kysely";
import type pg from "pg";
import { conflictClause, type Dialect, type SaveTarget, type Writer } from "../engine.js";
import type { PreparedQuery } from "../prepared-query.js";
import type { Tables } from "../tables/index.js";
import { binaryArray, type Cell, elementTypeOf } from "./binary-array.js";

export const postgresDialect: Dialect = {
  name: "postgres",
  columnTypes: { text: 'text collate "C"', int: "bigint", bytes: "bytea" },
  oneOf: (column, values): Expression<boolean> =>
    sql`${sql.ref(column)} = any(${isExpression(values) ? values : sql.val(values)})`,
  forUpdate: sql`for update`,
};

export type RunQuery = (config: pg.QueryConfig) => Promise<pg.QueryResult>;

const statementNames = new Map<string, string>();

/** A named statement is parsed and planned once for each connection. */
export function named(text: string, values: unknown[]): pg.QueryConfig {
  if (!statementNames.has(text)) statementNames.set(text, `s${statementNames.size}`);
  return { name: statementNames.get(text), text, values };
}

export class PostgresSession implements Writer {
  readonly dialect = postgresDialect;
  readonly db: Kysely<Tables>;
  readonly behind = this;
  readonly #query: RunQuery;
  readonly #save: (config: pg.QueryConfig) => Promise<unknown>;

  constructor(query: RunQuery, save: (config: pg.QueryConfig) => Promise<unknown> = query) {
    this.#query = query;
    this.#save = save;
    const client = { query: (text: string, values: unknown[]) => query({ text, values }), release: () => {} };
    const pool = { connect: async () => client, end: async () => {} } as unknown as PostgresPool;
    this.db = new Kysely({ dialect: new PostgresDialect({ pool }) });
  }

  async run<Args, Row>(query: PreparedQuery<Args, Row>, args: Args): Promise<Row[]> {
    const bound = query.bind(this, args);
    return (await this.#query(named(bound.sql, bound.parameters))).rows;
  }

  async execute(statement: string): Promise<void> {
    await this.#query({ text: statement });
  }

  async saveMany(target: SaveTarget, rows: readonly object[]): Promise<void> {
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]);
    const arrays: Buffer[] = [];
    const selected = columns.map((column) => {
      const cells = (rows as Record<string, Cell>[]).map((row) => row[column]);
      const type = elementTypeOf(cells);
      // Several `unnest`s in one select list advance together, and so rebuild the rows.
      return type ? `unnest($${arrays.push(binaryArray(type, cells))}::${type}[])` : "null";
    });
    const text = `insert into ${target.table} (${columns}) select ${selected} ${conflictClause(target)}`;
    await this.#save(named(text, arrays));
  }
}
