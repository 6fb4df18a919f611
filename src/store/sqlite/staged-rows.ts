import type { SaveTarget } from "../engine.js";
import { KEYS, type KeyedTable } from "../lookup.js";
import type { Tables } from "../tables/index.js";
import { asRow, type Cells, type Row, type Save } from "./sqlite-connection.js";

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
    readonly columns: string[],
  ) {
    const [first, second = first] = KEYS[table];
    this.#first = columns.indexOf(first);
    this.#second = columns.indexOf(second);
  }

  add(target: SaveTarget, cells: Cells): void {
    const siblings = this.#entries.get(cells[this.#first]);
    const entry = siblings?.find((sibling) => sibling.cells[this.#second] === cells[this.#second]);
    if (entry) {
      entry.cells = cells;
      // An insert that is still to come saves every column.
      if (entry.targets[0]?.onConflict && !entry.targets.includes(target)) entry.targets.push(target);
    } else if (siblings) siblings.push({ cells, targets: [target] });
    else this.#entries.set(cells[this.#first], [{ cells, targets: [target] }]);
  }

  /** Answers a `Lookup`. `readStored` answers one from the table alone. */
  lookUp(ids: string[], readStored: (ids: string[]) => Row[]): Row[] {
    const staged: Row[] = [];
    for (const id of ids)
      for (const { cells } of this.#entries.get(id) ?? []) staged.push(asRow(this.columns, cells));
    if (this.#first === this.#second)
      return [...staged, ...readStored(ids.filter((id) => !this.#entries.has(id)))];
    const [first, second] = [this.columns[this.#first], this.columns[this.#second]] as [string, string];
    const isCurrent = (stored: Row): boolean =>
      !this.#entries.get(stored[first])?.some(({ cells }) => cells[this.#second] === stored[second]);
    return [...staged, ...readStored(ids).filter(isCurrent)];
  }

  /** The saves that bring the table up to date. */
  saves(): Save[] {
    const byTarget = new Map<SaveTarget, Cells[]>();
    for (const siblings of this.#entries.values()) {
      for (const { cells, targets } of siblings) {
        for (const target of targets) byTarget.get(target)?.push(cells) ?? byTarget.set(target, [cells]);
      }
    }
    return [...byTarget].map(([target, values]) => [target, this.columns, values]);
  }
}
