import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  DummyDriver,
  type Expression,
  isExpression,
  Kysely,
  type QueryResult,
  SqliteDialect,
  sql,
} from "kysely";
import type { Dialect, SaveTarget, Session, Writer } from "../engine.js";
import { type KeyedTable, Lookup } from "../lookup.js";
import type { PreparedQuery } from "../prepared-query.js";
import type { Tables } from "../tables/index.js";
import type { Row } from "./row-layout.js";

export const sqliteDialect: Dialect = {
  name: "sqlite",
  columnTypes: { text: "text", int: "integer", bytes: "blob" },
  oneOf: (column, values): Expression<boolean> =>
    sql`${sql.ref(column)} in (select value from json_each(${isExpression(values) ? values : JSON.stringify(values)}))`,
  // The one writer holds the whole database.
  forUpdate: sql``,
};

/** Where a session's statements go: to a connection, or to what stands in front of one. */
export interface Backend {
  query(text: string, parameters: readonly unknown[]): QueryResult<Row> | Promise<QueryResult<Row>>;
  execute(script: string): void;
  save(target: SaveTarget, rows: readonly Row[]): void;
  /** Answers a `Lookup`, whose SQL is `text`. */
  lookUp?(table: KeyedTable, ids: string[], text: string): Row[];
  readonly epoch?: object;
}

/** Kysely's own driver cannot wait before it runs a statement. */
function kyselyOn(backend: Backend): Kysely<Tables> {
  const connection = {
    executeQuery: async (query: CompiledQuery) => backend.query(query.sql, query.parameters),
  };
  class BackendDriver extends DummyDriver {
    override acquireConnection = async (): Promise<DatabaseConnection> => connection as DatabaseConnection;
  }
  class BackendDialect extends SqliteDialect {
    override createDriver = (): Driver => new BackendDriver();
  }
  return new Kysely({ dialect: new BackendDialect({} as never) });
}

export class SqliteSession implements Writer {
  readonly dialect = sqliteDialect;
  readonly db: Kysely<Tables>;
  readonly behind: Session;
  readonly #backend: Backend;

  constructor(backend: Backend, behind?: Session) {
    this.behind = behind ?? this;
    this.#backend = backend;
    this.db = kyselyOn(backend);
  }

  get epoch(): object | undefined {
    return this.#backend.epoch;
  }

  async run<Args, Result>(query: PreparedQuery<Args, Result>, args: Args): Promise<Result[]> {
    const { sql, parameters } = query.bind(this, args);
    if (query instanceof Lookup && this.#backend.lookUp) {
      return this.#backend.lookUp(query.table, parameters[0] as string[], sql) as Result[];
    }
    const values = parameters.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value));
    return (await this.#backend.query(sql, values)).rows as Result[];
  }

  async execute(statement: string): Promise<void> {
    this.#backend.execute(statement);
  }

  async saveMany(target: SaveTarget, rows: readonly object[]): Promise<void> {
    this.#backend.save(target, rows as Row[]);
  }
}
