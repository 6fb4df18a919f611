import type Database from "better-sqlite3";
import { type Expression, isExpression, Kysely, SqliteDialect, sql } from "kysely";
import { LRUCache } from "lru-cache";
import { conflictClause, type Dialect, type SaveTarget, type Writer } from "../engine.js";
import type { PreparedQuery } from "../prepared-query.js";
import type { Tables } from "../tables/index.js";

export const sqliteDialect: Dialect = {
  name: "sqlite",
  columnTypes: { text: "text", int: "integer", bytes: "blob" },
  oneOf: (column, values): Expression<boolean> =>
    sql`${sql.ref(column)} in (select value from json_each(${isExpression(values) ? values : JSON.stringify(values)}))`,
  // The one writer holds the whole database.
  forUpdate: sql``,
};

/** One connection, with its statements compiled once. */
export class SqliteSession implements Writer {
  readonly dialect = sqliteDialect;
  readonly db: Kysely<Tables>;
  readonly #connection: Database.Database;
  readonly #statements: LRUCache<string, Database.Statement>;

  constructor(connection: Database.Database) {
    this.#connection = connection;
    this.#statements = new LRUCache({ max: 500, memoMethod: (text) => connection.prepare(text) });
    const database = { prepare: (text: string) => this.#statements.memo(text), close: () => {} };
    this.db = new Kysely({ dialect: new SqliteDialect({ database }) });
  }

  async run<Args, Row>(query: PreparedQuery<Args, Row>, args: Args): Promise<Row[]> {
    const bound = query.bind(this, args);
    const statement = this.#statements.memo(bound.sql);
    const values = bound.parameters.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value));
    if (statement.reader) return statement.all(values) as Row[];
    statement.run(values);
    return [];
  }

  async execute(statement: string): Promise<void> {
    this.#connection.exec(statement);
  }

  async saveMany(target: SaveTarget, rows: readonly object[]): Promise<void> {
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]);
    const statement = this.#statements.memo(
      `insert into ${target.table} (${columns.join()}) values (${columns.map(() => "?").join()}) ${conflictClause(target)}`,
    );
    for (const row of rows as Record<string, unknown>[]) statement.run(columns.map((column) => row[column]));
  }
}
