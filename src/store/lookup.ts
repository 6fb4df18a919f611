import { type Selectable, sql } from "kysely";
import { PreparedQuery } from "./prepared-query.js";
import type { Tables } from "./tables/index.js";

/** The primary keys of the tables that a batch reads. */
export const KEYS = {
  rooms: ["id"],
  messages: ["id"],
  deliveries: ["message_id", "agent_id"],
  files: ["id"],
  idempotency_keys: ["id"],
} as const;

export type KeyedTable = keyof typeof KEYS;

/** Reads whole rows by the first column of their key, in no set order. A store may answer from memory. */
export class Lookup<Table extends KeyedTable> extends PreparedQuery<
  { ids: string[] },
  Selectable<Tables[Table]>
> {
  /** With `lock`, the rows stay as read until the commit. Locks go in key order, so two nodes cannot deadlock. */
  constructor(
    readonly table: Table,
    { lock = false } = {},
  ) {
    const [column] = KEYS[table];
    super((db, { ids }, { oneOf, forUpdate }) => {
      const rows = db.selectFrom<KeyedTable>(table).selectAll().where(oneOf(column, ids));
      return (lock ? rows.orderBy(sql.ref(column)).modifyEnd(forUpdate) : rows) as never;
    });
  }
}
