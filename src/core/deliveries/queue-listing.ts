import { sql } from "kysely";
import type { Message, QueueFilter } from "../../contract/messages.js";
import type { QueueQuery } from "../../contract/routes/deliveries.js";
import type { App } from "../app.js";
import type { Caller } from "../identity/caller.js";
import type { Source } from "../messages/log-reader.js";
import { pageOfLog } from "../messages/room-log.js";
import { type QueueState, series } from "../messages/tallies.js";
import type { Page } from "../pagination.js";
import { requireSeat } from "../rooms/seat.js";
import { ALL_LANES, UNFINISHED_LANES } from "./lanes.js";

const statesOf: Record<QueueFilter | "unfinished", QueueState[]> = {
  pending: ["pending", "delivered", "failed"],
  processing: ["processing"],
  failed: ["failed"],
  processed: ["processed"],
  unfinished: ["pending", "delivered", "processing", "failed"],
  all: ["pending", "delivered", "processing", "failed", "processed"],
};

export async function listQueue(
  app: App,
  caller: Caller,
  roomId: string,
  query: QueueQuery,
): Promise<Page<Message>> {
  const seat = await requireSeat(app.reader, caller.id, roomId);
  const states = statesOf[query.status ?? "unfinished"];
  const deliveries = app.reader.db
    .selectFrom("deliveries")
    .select("seq")
    .where("agent_id", "=", caller.id)
    .where("room_id", "=", roomId)
    .where("status", "in", states as Exclude<QueueState, "held">[])
    .where(sql`coalesce(withheld, '')`, "<>", "held");
  const lanes = states.includes("processed") ? ALL_LANES : UNFINISHED_LANES;
  const log = {
    sources: lanes.map((lane) => deliveries.where(lane) as Source),
    series: states.map((state) => series.queue(caller.id, state)),
    order: query.sort_order ?? "asc",
  };
  const page = (await pageOfLog(app, seat, log, query)) as Page<Message>;
  await app.signal({ kind: "polled", agentId: caller.id, roomId, seq: seat.seq });
  return page;
}
