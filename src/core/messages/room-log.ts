import type { ListQuery, SortOrder } from "../../contract/envelopes.js";
import type { HistoryRow } from "../../contract/messages.js";
import type { App } from "../app.js";
import { cursorMetadata, type Page, pageMetadata, pageSize, readCursor, type Sort } from "../pagination.js";
import type { Seat } from "../rooms/seat.js";
import { LogReader, type Selection, totalOf } from "./log-reader.js";
import { readRows } from "./message-views.js";

export interface RoomLog extends Selection {
  order: SortOrder;
  /** Exclusive bounds on `seq`. */
  after?: number | undefined;
  before?: number | undefined;
  defaultSize?: number;
}

async function rowsAt(app: App, roomId: string, seqs: number[], order: SortOrder): Promise<HistoryRow[]> {
  if (seqs.length === 0) return [];
  const { db, dialect } = app.reader;
  const rows = await db
    .selectFrom("messages")
    .select("id")
    .where("room_id", "=", roomId)
    .where(dialect.oneOf("seq", seqs))
    .orderBy("seq", order)
    .execute();
  return readRows(
    app,
    rows.map(({ id }) => id),
  );
}

/** One page of a list of a room's rows, in either style. Any page costs about the same in any room. */
export async function pageOfLog(
  app: App,
  seat: Seat,
  log: RoomLog,
  query: ListQuery,
): Promise<Page<HistoryRow>> {
  const sort: Sort = { keys: { seq: "number" }, order: log.order };
  const range = { first: (log.after ?? 0) + 1, last: Math.min((log.before ?? Infinity) - 1, seat.seq) };
  if (query.cursor) {
    const [seq] = readCursor(query.cursor, sort) as [number];
    if (log.order === "asc") range.first = Math.max(range.first, seq + 1);
    else range.last = Math.min(range.last, seq - 1);
  }
  const size = pageSize(query, log.defaultSize);
  const number = query.cursor ? 1 : (query.page ?? 1);

  const reader = new LogReader(app.reader, seat.room_id, log);
  const spans = await reader.spansOf(range);
  const seqs = await reader.take(spans, log.order, (number - 1) * size, size + 1);
  return {
    data: await rowsAt(app, seat.room_id, seqs.slice(0, size), log.order),
    metadata: {
      ...cursorMetadata(sort, size, seqs.length > size ? [seqs[size - 1]] : undefined),
      ...(!query.cursor && pageMetadata(number, size, totalOf(spans))),
    },
  };
}
