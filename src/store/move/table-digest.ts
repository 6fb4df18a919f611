import { createHash } from "node:crypto";

export type Row = Record<string, unknown>;

/** Bytes become the text that PostgreSQL reads as `bytea`, so a row is JSON, and the same from both stores. */
export function asJsonRow(row: Row): Row {
  for (const [column, value] of Object.entries(row)) {
    if (Buffer.isBuffer(value)) row[column] = `\\x${value.toString("hex")}`;
  }
  return row;
}

/** Sums up every value of a table's rows, in whatever order they are read. */
export class TableDigest {
  rows = 0;
  largestRowLength = 1;
  #sum = 0n;

  /** Returns the row's length as JSON. */
  add(row: Row): number {
    const json = JSON.stringify(row);
    this.#sum += BigInt(`0x${createHash("sha256").update(json).digest("hex")}`);
    this.rows += 1;
    this.largestRowLength = Math.max(this.largestRowLength, json.length);
    return json.length;
  }

  equals(other: TableDigest): boolean {
    return this.rows === other.rows && this.#sum === other.#sum;
  }
}
