import type { SelectQueryBuilder } from "kysely";
import type { ListQuery, SortOrder } from "../../contract/envelopes.js";
import type { HistoryRow } from "../../contract/messages.js";
import type { Tables } from "../../store/tables/index.js";
import type { App } from "../app.js";
import { type Page, paginate } from "../pagination.js";
import type { Seat } from "../rooms/seat.js";
import { readRows } from "./message-views.js";

/** Selects the `seq` of some of a room's rows, from an index that holds them in order. */
export type Source = SelectQueryBuilder<Tables, never, { seq: number }>;

export interface RoomLog {
  /** No row may come from two of them. */
  sources: readonly [Source, ...Source[]];
  order: SortOrder;
  /** Exclusive bounds on `seq`. */
  after?: number | undefined;
  before?: number | undefined;
  defaultSize?: number;
}

/** One page of a list of a room's rows. Paging works on indexes alone; only the page's rows are read. */
export async function pageOfLog(
  app: App,
  seat: Seat,
  log: RoomLog,
  query: ListQuery,
): Promise<Page<HistoryRow>> {
  const { db, dialect } = app.reader;
  const merged = log.sources.reduce((all, source) => all.unionAll(source));
  const seqs = db
    .selectFrom(merged.as("log"))
    .select("seq")
    .where("seq", ">", log.after ?? -1)
    .where("seq", "<", Math.min(log.before ?? Infinity, seat.seq + 1));
  const page = await paginate(seqs, { keys: { seq: "number" }, order: log.order }, query, log.defaultSize);
  const rows = await db
    .selectFrom("messages")
    .select("id")
    .where("room_id", "=", seat.room_id)
    .where(
      dialect.oneOf(
        "seq",
        page.data.map(({ seq }) => seq),
      ),
    )
    .orderBy("seq", log.order)
    .execute();
  return {
    data: await readRows(
      app,
      rows.map(({ id }) => id),
    ),
    metadata: page.metadata,
  };
}
