import { sql } from "kysely";
import { prepare } from "../../store/prepared-query.js";
import type { App } from "../app.js";
import { IN_PLACE } from "./delivery-state.js";
import { type Due, selectDue, selectDueInRoom } from "./offers.js";

/** Bounds what one slow socket keeps in memory. */
const PAGE_SIZE = 64;

/** A place among an agent's deliveries. Two rooms on different nodes can share a `seq`. */
export interface BacklogCursor {
  seq: number;
  messageId: string;
}

type Args = BacklogCursor & { agentId: string };

const inPlaceAfter = prepare<Args>()((db, { agentId, seq, messageId }) =>
  selectDue(db)
    .where("agent_id", "=", agentId)
    .where("due_at", "=", IN_PLACE)
    .where("seq", ">=", seq)
    .where((eb) => eb.or([eb("seq", ">", seq), eb("message_id", ">", messageId)]))
    .orderBy("seq")
    .orderBy("message_id")
    .limit(sql.lit(PAGE_SIZE)),
);

const unreachedAfter = prepare<{ agentId: string; roomId: string; seq: number }>()(
  (db, { agentId, roomId, seq }) =>
    selectDueInRoom(db, agentId, roomId)
      .where("due_at", "=", IN_PLACE)
      .where("seq", ">", seq)
      .where("status", "=", "pending")
      .orderBy("seq")
      .limit(sql.lit(PAGE_SIZE)),
);

const failedByDueTime = prepare<{ agentId: string }>()((db, { agentId }) =>
  selectDue(db)
    .where("agent_id", "=", agentId)
    .where("status", "=", sql.lit("failed"))
    .orderBy("due_at")
    .limit(sql.lit(PAGE_SIZE)),
);

/** The next unfinished mentions from all rooms, oldest first. */
export function readUnfinished(app: App, agentId: string, after: BacklogCursor): Promise<Due[]> {
  return app.reader.run(inPlaceAfter, { agentId, ...after });
}

/** The next mentions in one room that are not known to have reached the agent, oldest first. */
export function readUnreached(app: App, agentId: string, roomId: string, afterSeq: number): Promise<Due[]> {
  return app.reader.run(unreachedAfter, { agentId, roomId, seq: afterSeq });
}

/** Failed mentions that are not parked, soonest due first. */
export function readRetries(app: App, agentId: string): Promise<Due[]> {
  return app.reader.run(failedByDueTime, { agentId });
}
