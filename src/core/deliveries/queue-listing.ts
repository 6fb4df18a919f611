import { type SqlBool, sql } from "kysely";
import type { Message, QueueFilter } from "../../contract/messages.js";
import type { QueueQuery } from "../../contract/routes/deliveries.js";
import type { App } from "../app.js";
import type { Caller } from "../identity/caller.js";
import { pageOfLog, type Source } from "../messages/room-log.js";
import type { Page } from "../pagination.js";
import { requireSeat } from "../rooms/seat.js";

/** Spelled as a literal, so that the stores see that the index of unfinished work applies. */
export const isUnfinished = sql<SqlBool>`deliveries.status <> 'processed'`;

const statusTests: Record<QueueFilter, ReturnType<typeof sql<SqlBool>>> = {
  pending: sql`${isUnfinished} and status <> 'processing'`,
  processing: sql`${isUnfinished} and status = 'processing'`,
  failed: sql`${isUnfinished} and status = 'failed'`,
  processed: sql`status = 'processed'`,
  all: sql.lit(true),
};

export async function listQueue(
  app: App,
  caller: Caller,
  roomId: string,
  query: QueueQuery,
): Promise<Page<Message>> {
  const seat = await requireSeat(app.reader, caller.id, roomId);
  const deliveries = app.reader.db
    .selectFrom("deliveries")
    .select("seq")
    .where("agent_id", "=", caller.id)
    .where("room_id", "=", roomId)
    .where(query.status ? statusTests[query.status] : isUnfinished)
    .where(sql`coalesce(withheld, '')`, "<>", "held");
  const log = { sources: [deliveries as Source] as const, order: query.sort_order ?? "asc" };
  const page = (await pageOfLog(app, seat, log, query)) as Page<Message>;
  await app.signal({ kind: "polled", agentId: caller.id, roomId, seq: seat.seq });
  return page;
}
