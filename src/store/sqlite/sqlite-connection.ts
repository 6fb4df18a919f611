import type Database from "better-sqlite3";
import type { QueryResult } from "kysely";
import { LRUCache } from "lru-cache";
import { conflictClause, type SaveTarget } from "../engine.js";

export type Row = Record<string, unknown>;
export type Cells = unknown[];
export type Save = [target: SaveTarget, columns: string[], values: Cells[]];

interface Compiled {
  statement: Database.Statement;
  /** Absent if it returns no rows. */
  columns?: string[];
}

function compile(database: Database.Database, text: string): Compiled {
  const statement = database.prepare(text);
  if (!statement.reader) return { statement };
  // The driver takes twice as long to make objects as arrays, and makes slower ones than `asRow` does.
  return { statement: statement.raw(), columns: statement.columns().map(({ name }) => name) };
}

export function asRow(columns: readonly string[], cells: readonly unknown[]): Row {
  const row: Row = {};
  for (let index = 0; index < columns.length; index++) row[columns[index] as string] = cells[index];
  return row;
}

export function asCells(columns: readonly string[], row: Row): Cells {
  // JSON.stringify is slow on the arrays that `map` makes.
  const cells: Cells = [];
  for (const column of columns) cells.push(row[column]);
  return cells;
}

/** One connection, with its statements compiled once. */
export class SqliteConnection {
  readonly #statements: LRUCache<string, Compiled>;

  constructor(readonly database: Database.Database) {
    this.#statements = new LRUCache({ max: 500, memoMethod: (text) => compile(database, text) });
  }

  query(text: string, parameters: readonly unknown[] = []): QueryResult<Row> {
    const { statement, columns } = this.#statements.memo(text);
    if (!columns) return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    return { rows: statement.all(parameters).map((cells) => asRow(columns, cells as unknown[])) };
  }

  execute(script: string): void {
    this.database.exec(script);
  }

  save(target: SaveTarget, rows: readonly Row[]): void {
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]);
    this.saveCells([target, columns, rows.map((row) => asCells(columns, row))]);
  }

  saveCells([target, columns, values]: Save): void {
    const { statement } = this.#statements.memo(
      `insert into ${target.table} (${columns.join()}) values (${columns.map(() => "?").join()}) ${conflictClause(target)}`,
    );
    for (const cells of values) statement.run(...cells);
  }
}
