import type Database from "better-sqlite3";
import type { QueryResult } from "kysely";
import { LRUCache } from "lru-cache";
import { conflictClause, type SaveTarget } from "../engine.js";
import { type Cells, layoutOf, type Row, type RowLayout } from "./row-layout.js";

export type Save = [target: SaveTarget, columns: string[], values: Cells[]];

interface Compiled {
  statement: Database.Statement;
  /** Absent if it returns no rows. */
  layout?: RowLayout;
}

function compile(database: Database.Database, text: string): Compiled {
  const statement = database.prepare(text);
  if (!statement.reader) return { statement };
  // The driver takes twice as long to make objects as arrays.
  return { statement: statement.raw(), layout: layoutOf(statement.columns().map(({ name }) => name)) };
}

/** One connection, with its statements compiled once. */
export class SqliteConnection {
  readonly #statements: LRUCache<string, Compiled>;

  constructor(readonly database: Database.Database) {
    this.#statements = new LRUCache({ max: 500, memoMethod: (text) => compile(database, text) });
  }

  query(text: string, parameters: readonly unknown[] = []): QueryResult<Row> {
    const { statement, layout } = this.#statements.memo(text);
    if (!layout) return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    return { rows: (statement.all(parameters) as Cells[]).map(layout.toRow) };
  }

  execute(script: string): void {
    this.database.exec(script);
  }

  save(target: SaveTarget, rows: readonly Row[]): void {
    if (!rows[0]) return;
    const { columns, toCells } = layoutOf(Object.keys(rows[0]));
    this.saveCells([target, columns, rows.map(toCells)]);
  }

  saveCells([target, columns, values]: Save): void {
    const { statement } = this.#statements.memo(
      `insert into ${target.table} (${columns.join()}) values (${columns.map(() => "?").join()}) ${conflictClause(target)}`,
    );
    for (const cells of values) statement.run(...cells);
  }
}
