import { createHash } from "node:crypto";

export type Row = Record<string, unknown>;

const comparable = (value: unknown): unknown => (Buffer.isBuffer(value) ? [value.toString("base64")] : value);

/** Sums up every value of a table's rows, in whatever order they are read. */
export class TableDigest {
  rows = 0;
  largestRowLength = 1;
  #sum = 0n;

  /** Returns the row's length as JSON. */
  add(row: Row): number {
    const json = JSON.stringify(Object.values(row).map(comparable));
    this.#sum += BigInt(`0x${createHash("sha256").update(json).digest("hex")}`);
    this.rows += 1;
    this.largestRowLength = Math.max(this.largestRowLength, json.length);
    return json.length;
  }

  equals(other: TableDigest): boolean {
    return this.rows === other.rows && this.#sum === other.#sum;
  }
}
