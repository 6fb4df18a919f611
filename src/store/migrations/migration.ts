import type { Dialect } from "../engine.js";

/** The column types that the two stores spell differently. */
export interface ColumnTypes {
  /** Text that sorts by code point on both stores. */
  text: string;
  /** A 64-bit integer. */
  int: string;
  bytes: string;
}

/** Returns the statements to run, in order. A released migration never changes. */
export type Migration = (types: ColumnTypes, dialect: Dialect["name"]) => string[];
