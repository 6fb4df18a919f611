import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import type { SortOrder } from "../../contract/envelopes.js";
import type { Session } from "../../store/engine.js";
import type { Tables } from "../../store/tables/index.js";
import { IN_PLACE } from "./delivery-state.js";

/**
 * Every delivery is in exactly one lane, and each lane has an index by agent, room and `seq`. One index over
 * all of them would cost each send another page on disk. The literals let the stores match the indexes.
 */
export type Lane = Expression<SqlBool>;

const inPlace: Lane = sql`deliveries.due_at = ${sql.lit(IN_PLACE)}`;
/** Backing off, parked or held. */
const setAside: Lane = sql`deliveries.status <> 'processed' and coalesce(deliveries.due_at, 1) <> 0`;
const finished: Lane = sql`deliveries.status = 'processed'`;

export const UNFINISHED_LANES = [inPlace, setAside] as const;
export const ALL_LANES = [inPlace, setAside, finished] as const;

/** The first rows by `seq` of a selection of one agent's deliveries in one room, read from each lane's index. */
export function firstInLanes<Row extends { seq: number }>(
  db: Session["db"],
  lanes: readonly Lane[],
  selection: SelectQueryBuilder<Tables, "deliveries", Row>,
  limit: number,
  order: SortOrder = "asc",
): SelectQueryBuilder<Tables, never, Row> {
  const first = sql`order by seq ${sql.raw(order)} limit ${sql.lit(limit)}`;
  const heads = lanes.map((lane) => sql`select * from ${selection.where(lane).modifyEnd(first)} as head`);
  const merged = sql<Row>`(${sql.join(heads, sql` union all `)})`;
  return db.selectFrom(merged.as("heads")).selectAll().modifyEnd(first) as never;
}
