import type { SaveTarget } from "../engine.js";
import type { KeyedTable } from "../lookup.js";
import { type Cells, layoutOf, type Row } from "./row-layout.js";
import type { Save, SqliteConnection } from "./sqlite-connection.js";
import { StagedRows } from "./staged-rows.js";

/** Enough for a busy room's rows to share their index pages, and little enough to file in one short stall. */
const MOST_CHARACTERS = 1024 * 1024;
/** A longer text costs more to write twice than staging saves, so it fills the log by itself. */
const LONGEST_TEXT = 8 * 1024;

function weightOf(cell: unknown): number {
  if (typeof cell !== "string") return 8;
  return cell.length > LONGEST_TEXT ? Number.POSITIVE_INFINITY : cell.length;
}

/**
 * The table `staged_writes`, in which each commit leaves its saves as one row, and its copy in memory.
 * The table is the truth: the copy is read again after a rollback, and after another process has written.
 * Each save names its own columns, so that a later release can file it before it migrates.
 */
export class StagingLog {
  /** See `Writer.epoch`. */
  epoch: object = {};
  readonly #tables = new Map<string, StagedRows>();
  readonly #connection: SqliteConnection;
  #unwritten: Save[] = [];
  #characters = 0;
  #version: unknown;

  constructor(connection: SqliteConnection) {
    this.#connection = connection;
    // Not made by a migration, since it has to be filed before any runs.
    connection.execute(
      "create table if not exists staged_writes (id integer primary key, saves text not null)",
    );
  }

  get isEmpty(): boolean {
    return this.#tables.size === 0;
  }

  get isInDoubt(): boolean {
    return this.#version === undefined;
  }

  doubt(): void {
    this.#version = undefined;
  }

  refresh(): void {
    // Only the commits of other connections change it.
    const version = this.#connection.query("pragma data_version").rows[0]?.data_version;
    if (version === this.#version) return;
    this.epoch = {};
    this.#clear();
    for (const { saves } of this.#connection.query("select saves from staged_writes order by id").rows) {
      for (const [target, columns, values] of JSON.parse(saves as string) as Save[]) {
        this.add(target, values.map(layoutOf(columns).toRow));
      }
    }
    this.#unwritten = [];
    this.#version = version;
  }

  add(target: SaveTarget, rows: readonly Row[]): void {
    if (!rows[0]) return;
    const staged =
      this.#tables.get(target.table) ??
      new StagedRows(target.table as KeyedTable, layoutOf(Object.keys(rows[0])));
    this.#tables.set(target.table, staged);
    // JSON.stringify is slow on the arrays that `map` makes.
    const values: Cells[] = [];
    for (const row of rows) {
      const cells = staged.layout.toCells(row);
      for (const cell of cells) this.#characters += weightOf(cell);
      staged.add(target, cells);
      values.push(cells);
    }
    this.#unwritten.push([target, staged.layout.columns, values]);
  }

  /** Answers a `Lookup`. `readStored` answers one from the table alone. */
  lookUp(table: KeyedTable, ids: string[], readStored: (ids: string[]) => Row[]): Row[] {
    return this.#tables.get(table)?.lookUp(ids, readStored) ?? readStored(ids);
  }

  /** Its size, as a multiple of that at which it should be filed. */
  get fullness(): number {
    return this.#characters / MOST_CHARACTERS;
  }

  /** Puts all that was added since the last call, and is not yet filed, into the open transaction. */
  write(): void {
    if (this.#unwritten.length === 0) return;
    this.#connection.query("insert into staged_writes (saves) values (?)", [JSON.stringify(this.#unwritten)]);
    this.#unwritten = [];
  }

  /** Moves the rows to their tables, in the open transaction. */
  file(): void {
    if (this.isEmpty) return;
    // No copy may outlast the message's deletion. The rows take the zeroed pages, so that costs no write.
    this.#connection.execute("pragma secure_delete = on");
    try {
      this.#connection.query("delete from staged_writes");
    } finally {
      this.#connection.execute("pragma secure_delete = off");
    }
    for (const staged of this.#tables.values())
      for (const save of staged.saves()) this.#connection.saveCells(save);
    this.#clear();
  }

  #clear(): void {
    this.#tables.clear();
    this.#unwritten = [];
    this.#characters = 0;
  }
}
