import { type Expression, type SqlBool, sql } from "kysely";
import { limits } from "../../contract/limits.js";
import type { QueueCounts } from "../../contract/status.js";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { DeliveryRow } from "../../store/tables/rooms.js";
import { MINUTE } from "../clock.js";
import { IN_PLACE } from "../deliveries/delivery-state.js";
import { ALL_LANES, firstInLanes, UNFINISHED_LANES } from "../deliveries/lanes.js";
import { isHeld } from "./release.js";

export const RETRY_EXPECTED_WITHIN = 5 * MINUTE;
export const FRUITLESS_ATTEMPTS = 10;

/** Names the queue of one agent in one room. */
export interface QueueId {
  agentId: string;
  roomId: string;
}

type QueueSlots = Record<keyof QueueId, Expression<string>>;
export type Mention = Pick<DeliveryRow, "message_id" | "seq" | "status" | "changed_at" | "due_at">;
const MENTION = ["message_id", "seq", "status", "changed_at", "due_at"] as const;

function queueOf(db: Session["db"], { agentId, roomId }: QueueSlots) {
  return db.selectFrom("deliveries").where("agent_id", "=", agentId).where("room_id", "=", roomId);
}

// Each of these matches one partial index, so that none walks a backlog or the history.
const waitingIn = (db: Session["db"], queue: QueueSlots) =>
  queueOf(db, queue)
    .where("due_at", "=", sql.lit(IN_PLACE))
    .where(sql<SqlBool>`status in ('pending', 'delivered')`);
const failedIn = (db: Session["db"], queue: QueueSlots) =>
  queueOf(db, queue).where("status", "=", sql.lit("failed"));
const heldIn = (db: Session["db"], queue: QueueSlots) => queueOf(db, queue).where(isHeld);
const processingIn = (db: Session["db"], queue: QueueSlots) =>
  queueOf(db, queue).where("status", "=", sql.lit("processing"));

const oldestWaiting = prepare<QueueId & { after: number }>()((db, args) =>
  waitingIn(db, args).select(MENTION).where("seq", ">", args.after).orderBy("seq").limit(sql.lit(1)),
);
const latestClaimed = prepare<QueueId>()((db, queue) =>
  processingIn(db, queue).selectAll().orderBy("changed_at", "desc").orderBy("seq", "desc").limit(sql.lit(1)),
);
const latestFailures = prepare<QueueId>()((db, queue) =>
  failedIn(db, queue).selectAll().orderBy("seq", "desc").limit(sql.lit(limits.failures_per_agent)),
);
const latestOverdue = prepare<QueueId & { failedBy: number }>()((db, args) =>
  failedIn(db, args)
    .selectAll()
    .where((eb) => eb.or([eb("withheld", "is not", null), eb("changed_at", "<=", args.failedBy)]))
    .orderBy("seq", "desc")
    .limit(sql.lit(limits.failures_per_agent)),
);
const oldestUnfinished = prepare<QueueId>()((db, queue) =>
  firstInLanes(db, UNFINISHED_LANES, queueOf(db, queue).select(MENTION), 1),
);
const latestPost = prepare<QueueId>()((db, { agentId, roomId }) =>
  db
    .selectFrom("messages")
    .select(["id", "seq"])
    .where("sender_type", "=", sql.lit("Agent"))
    .where("sender_id", "=", agentId)
    .where("room_id", "=", roomId)
    .orderBy("seq", "desc")
    .limit(sql.lit(1)),
);
const neighbours = prepare<QueueId & { seq: number }>()((db, args) => {
  const rows = queueOf(db, args).select(["seq", "attempt_count", "changed_at"]);
  const before = firstInLanes(db, ALL_LANES, rows.where("seq", "<", args.seq), 1, "desc");
  const onwards = firstInLanes(db, ALL_LANES, rows.where("seq", ">=", args.seq), 4);
  return db
    .selectFrom(before.as("before"))
    .selectAll()
    .unionAll(db.selectFrom(onwards.as("onwards")).selectAll());
});

const queueCounts = prepare<QueueId>()((db, queue) => {
  const count = (rows: ReturnType<typeof queueOf>) =>
    sql<number>`(select count(*) from ${rows.select("seq").limit(sql.lit(limits.queue_count))} as counted)`;
  return db.selectNoFrom([
    count(waitingIn(db, queue)).as("waiting"),
    count(processingIn(db, queue)).as("processing"),
    count(failedIn(db, queue).where("withheld", "is", null)).as("failed"),
    count(failedIn(db, queue).where("withheld", "is not", null)).as("parked"),
    count(heldIn(db, queue)).as("held"),
  ]);
});

export async function countQueue(session: Session, queue: QueueId): Promise<QueueCounts> {
  return (await session.run(queueCounts, queue))[0] as QueueCounts;
}

/** What an agent has on its hands in a room. */
export interface Workload {
  /** The open attempt that it began last. */
  turn?: DeliveryRow | undefined;
  /** The oldest mention that it has yet to start, and since when it could have. */
  next?: (Mention & { since: number }) | undefined;
  /** Newest first. */
  failures: DeliveryRow[];
  oldest?: Mention | undefined;
  lastPost?: { id: string; seq: number } | undefined;
}

async function readNext(session: Session, queue: QueueId, postedSeq: number): Promise<Workload["next"]> {
  let [head] = await session.run(oldestWaiting, { ...queue, after: -1 });
  if (!head) return undefined;
  const turns = (await session.run(neighbours, { ...queue, seq: head.seq })).filter(
    (row) => row.attempt_count > 0,
  );
  // Some clients never mark anything. For them, posting after a mention arrived is answering it.
  if (head.status === "delivered" && turns.length === 0 && postedSeq > head.seq) {
    [head] = await session.run(oldestWaiting, { ...queue, after: postedSeq });
  }
  // An agent that works through a backlog has kept an old mention waiting only since its last turn.
  return head && { ...head, since: Math.max(head.changed_at, ...turns.map(({ changed_at }) => changed_at)) };
}

/** An agent that fails on and on must not push its overdue failures out of sight with fresh ones. */
async function readFailures(session: Session, queue: QueueId, now: number): Promise<DeliveryRow[]> {
  const latest = await session.run(latestFailures, queue);
  if (latest.length < limits.failures_per_agent) return latest;
  const overdue = await session.run(latestOverdue, { ...queue, failedBy: now - RETRY_EXPECTED_WITHIN });
  const { seq } = latest.at(-1) as DeliveryRow;
  return [...latest, ...overdue.filter((row) => row.seq < seq)];
}

export async function readWorkload(session: Session, queue: QueueId, now: number): Promise<Workload> {
  const [oldest] = await session.run(oldestUnfinished, queue);
  if (!oldest) return { failures: [] };
  const [[turn], failures, [lastPost]] = await Promise.all([
    session.run(latestClaimed, queue),
    readFailures(session, queue, now),
    session.run(latestPost, queue),
  ]);
  const next = await readNext(session, queue, lastPost?.seq ?? 0);
  return { turn, next, failures, lastPost, oldest: oldest.status === "delivered" ? (turn ?? next) : oldest };
}
