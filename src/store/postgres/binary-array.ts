import pg from "pg";

const { INT8, TEXT, BYTEA } = pg.types.builtins;
const ELEMENT_TYPES: Record<ElementType, number> = { bigint: INT8, text: TEXT, bytea: BYTEA };
const HEADER_BYTES = 20;
const NULL_LENGTH = -1;

export type Cell = string | number | Buffer | null | undefined;
type ElementType = "bigint" | "text" | "bytea";

/** Nothing if every cell is null. */
export function elementTypeOf(cells: readonly Cell[]): ElementType | undefined {
  const sample = cells.find((cell) => cell != null);
  if (sample === undefined) return undefined;
  if (typeof sample === "number") return "bigint";
  return typeof sample === "string" ? "text" : "bytea";
}

function mostBytesOf(cell: Cell): number {
  if (typeof cell === "string") return cell.length * 3;
  return typeof cell === "number" ? 8 : (cell?.length ?? 0);
}

/** Returns the number of bytes written. */
function writeCell(bytes: Buffer, cell: NonNullable<Cell>, offset: number): number {
  if (typeof cell === "string") return bytes.write(cell, offset);
  if (typeof cell !== "number") return cell.copy(bytes, offset);
  if (!Number.isSafeInteger(cell)) throw new RangeError(`${cell} does not fit an integer column.`);
  bytes.writeInt32BE(Math.floor(cell / 2 ** 32), offset);
  bytes.writeUInt32BE(cell >>> 0, offset + 4);
  return 8;
}

/** An array in PostgreSQL's binary format, which the database takes in without parsing or unescaping. */
export function binaryArray(type: ElementType, cells: readonly Cell[]): Buffer {
  const bytes = Buffer.allocUnsafe(
    cells.reduce<number>((size, cell) => size + 4 + mostBytesOf(cell), HEADER_BYTES),
  );
  let offset = 0;
  // One dimension that may hold nulls, then its element type, length and first index.
  for (const field of [1, 1, ELEMENT_TYPES[type], cells.length, 1])
    offset = bytes.writeInt32BE(field, offset);
  for (const cell of cells) {
    const length = cell == null ? NULL_LENGTH : writeCell(bytes, cell, offset + 4);
    offset = bytes.writeInt32BE(length, offset) + Math.max(length, 0);
  }
  return bytes.subarray(0, offset);
}
