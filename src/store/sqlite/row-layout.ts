import { LRUCache } from "lru-cache";

export type Row = Record<string, unknown>;
export type Cells = unknown[];

/** Turns a list of cells into a row and back, for one list of columns. */
export interface RowLayout {
  columns: string[];
  toRow(cells: Cells): Row;
  toCells(row: Row): Cells;
}

/**
 * Rows that a loop builds get shapes of their own, which V8 forgets and makes anew, and each time it recompiles
 * all code that handles them. Literals do not. The names come from our own SQL, and are quoted all the same.
 */
function compile(columns: string[]): RowLayout {
  const names = columns.map((column) => JSON.stringify(column));
  const layout: RowLayout = {
    columns,
    toRow: new Function("cells", `return {${names.map((name, at) => `${name}: cells[${at}]`)}}`) as never,
    toCells: new Function("row", `return [${names.map((name) => `row[${name}]`)}]`) as never,
  };
  // Nor does the shape change later, as when a column first holds a large number, if it has held any kind of value.
  for (const sample of [null, 0]) layout.toRow(columns.map(() => sample));
  return layout;
}

const layouts = new LRUCache<string, RowLayout>({ max: 500, memoMethod: (key) => compile(JSON.parse(key)) });

export const layoutOf = (columns: string[]): RowLayout => layouts.memo(JSON.stringify(columns));
