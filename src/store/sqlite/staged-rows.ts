import type { SaveTarget } from "../engine.js";
import { KEYS, type KeyedTable } from "../lookup.js";
import type { Tables } from "../tables/index.js";
import type { Row } from "./sqlite-connection.js";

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
  row: Row;
  /** Each way in which it has to be saved. */
  targets: SaveTarget[];
}

/** The latest state of the rows that their tables do not show yet. It takes and gives copies. */
export class StagedRows {
  readonly #tables = new Map<keyof Tables, Map<unknown, Entry[]>>();

  get isEmpty(): boolean {
    return this.#tables.size === 0;
  }

  add(target: SaveTarget, rows: readonly Row[]): void {
    const [first, second = first] = KEYS[target.table as KeyedTable];
    const table = this.#tables.get(target.table) ?? new Map<unknown, Entry[]>();
    this.#tables.set(target.table, table);
    for (const row of rows) {
      const siblings = table.get(row[first]);
      const entry = siblings?.find((sibling) => sibling.row[second] === row[second]);
      if (!entry) {
        const added = { row: { ...row }, targets: [target] };
        if (siblings) siblings.push(added);
        else table.set(row[first], [added]);
        continue;
      }
      entry.row = { ...row };
      // An insert that is still to come saves every column.
      if (entry.targets[0]?.onConflict && !entry.targets.includes(target)) entry.targets.push(target);
    }
  }

  /** Answers a `Lookup`. `readStored` answers one from the table alone. */
  lookUp(name: KeyedTable, ids: string[], readStored: (ids: string[]) => Row[]): Row[] {
    const table = this.#tables.get(name);
    if (!table) return readStored(ids);
    const [first, second] = KEYS[name];
    const staged: Row[] = [];
    for (const id of ids) for (const { row } of table.get(id) ?? []) staged.push({ ...row });
    if (!second) return [...staged, ...readStored(ids.filter((id) => !table.has(id)))];
    const isCurrent = (stored: Row): boolean =>
      !table.get(stored[first])?.some(({ row }) => row[second] === stored[second]);
    return [...staged, ...readStored(ids).filter(isCurrent)];
  }

  /** The saves that bring the tables up to date. */
  saves(): Map<SaveTarget, Row[]> {
    const saves = new Map<SaveTarget, Row[]>();
    for (const table of this.#tables.values()) {
      for (const siblings of table.values()) {
        for (const { row, targets } of siblings) {
          for (const target of targets) saves.get(target)?.push(row) ?? saves.set(target, [row]);
        }
      }
    }
    return saves;
  }
}
