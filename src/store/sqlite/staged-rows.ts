import type { SaveTarget } from "../engine.js";
import { KEYS, type KeyedTable } from "../lookup.js";
import type { Tables } from "../tables/index.js";
import type { Cells, Row, RowLayout } from "./row-layout.js";
import type { Save } from "./sqlite-connection.js";

/** The tables that every send or mark writes to. */
const STAGED: readonly string[] = [
  "rooms",
  "messages",
  "deliveries",
  "idempotency_keys",
] satisfies KeyedTable[];

const NAMES_STAGED_TABLE = new RegExp(`\\b(${STAGED.join("|")})\\b`);

export const isStaged = (table: keyof Tables): boolean => STAGED.includes(table);
export const touchesStaged = (statement: string): boolean => NAMES_STAGED_TABLE.test(statement);

interface Entry {
  cells: Cells;
  /** Each way in which it has to be saved. */
  targets: SaveTarget[];
}

/** The latest state of the rows that one table does not show yet. */
export class StagedRows {
  /** By the first column of their key. */
  readonly #entries = new Map<unknown, Entry[]>();
  readonly #first: number;
  /** The place of the key's second column or, where it has one column, of that. */
  readonly #second: number;

  constructor(
    table: KeyedTable,
    readonly layout: RowLayout,
  ) {
    const [first, second = first] = KEYS[table];
    this.#first = layout.columns.indexOf(first);
    this.#second = layout.columns.indexOf(second);
  }

  add(target: SaveTarget, cells: Cells): void {
    const entry = this.#find(cells);
    if (entry) {
      entry.cells = cells;
      // An insert that is still to come saves every column.
      if (entry.targets[0]?.onConflict && !entry.targets.includes(target)) entry.targets.push(target);
      return;
    }
    const siblings = this.#entries.get(cells[this.#first]);
    if (siblings) siblings.push({ cells, targets: [target] });
    else this.#entries.set(cells[this.#first], [{ cells, targets: [target] }]);
  }

  /** Answers a `Lookup`. `readStored` answers one from the table alone. */
  lookUp(ids: string[], readStored: (ids: string[]) => Row[]): Row[] {
    const staged: Row[] = [];
    for (const id of ids)
      for (const { cells } of this.#entries.get(id) ?? []) staged.push(this.layout.toRow(cells));
    if (this.#first === this.#second)
      return [...staged, ...readStored(ids.filter((id) => !this.#entries.has(id)))];
    return [...staged, ...readStored(ids).filter((stored) => !this.#find(this.layout.toCells(stored)))];
  }

  /** The saves that bring the table up to date. */
  saves(): Save[] {
    const byTarget = new Map<SaveTarget, Cells[]>();
    for (const siblings of this.#entries.values()) {
      for (const { cells, targets } of siblings) {
        for (const target of targets) byTarget.get(target)?.push(cells) ?? byTarget.set(target, [cells]);
      }
    }
    return [...byTarget].map(([target, values]) => [target, this.layout.columns, values]);
  }

  #find(cells: Cells): Entry | undefined {
    return this.#entries
      .get(cells[this.#first])
      ?.find((entry) => entry.cells[this.#second] === cells[this.#second]);
  }
}
