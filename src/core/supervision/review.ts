import { type SqlBool, sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { App, Tx } from "../app.js";
import { SECOND } from "../clock.js";
import type { Job } from "../jobs.js";
import { Ledger, type OpenRoom } from "../rooms/ledger.js";
import { examine, readBusySeats, readSenders } from "./examine.js";
import { concernsOf, quietConcern } from "./findings.js";
import { editGuard } from "./guard-state.js";
import { holdFindings, liftLoops, RELEASE_CHUNK, releaseChunk } from "./holds.js";
import { type Finding, readItems, syncItems } from "./items.js";
import { membersOf } from "./loop-guard.js";
import { nudge } from "./nudge.js";
import { openQuestions } from "./questions.js";
import { reviewInterval } from "./schedule.js";

const ROOMS_PER_COMMIT = 8;

/** Brings a room's items in line with what is true now. Resolves to when time alone could next change that. */
async function review(ledger: Ledger, room: OpenRoom): Promise<number> {
  const { tx, now } = ledger;
  const { row } = room;
  const guard = editGuard(ledger, row);
  const deserted = guard.loops?.filter((loop) => membersOf(loop, room.roster).length < 2) ?? [];
  if (deserted.length > 0) liftLoops(ledger, room, deserted);
  const hasMoreToRelease = (await releaseChunk(ledger, room)) === RELEASE_CHUNK;

  const items = guard.hasItems ? await readItems(tx, row.id) : [];
  const isActive = row.status === "active";
  const agents = isActive ? await examine(tx, now, row, await readBusySeats(tx, row.id), items) : [];
  const concerns = [
    ...agents.flatMap(concernsOf),
    ...(isActive ? await quietConcern(ledger, room, agents, items) : []),
  ];
  const due = concerns.filter(({ dueAt }) => dueAt <= now);
  const senders = await readSenders(tx, [...new Set(due.map(({ messageId }) => messageId))]);
  const findings: Finding[] = [
    ...(await openQuestions(ledger, room, items)),
    ...holdFindings(ledger, room),
    ...due.map((concern) => ({
      ...concern,
      readers: [concern.agentId, senders.get(concern.messageId) ?? []].flat(),
    })),
  ];
  for (const item of await syncItems(ledger, room, items, findings)) {
    nudge(ledger, room, item, senders.get(item.message_id as string));
  }
  guard.hasItems = findings.length > 0 || undefined;

  if (hasMoreToRelease) return now;
  const soonest = concerns.reduce(
    (time, { dueAt }) => (dueAt > now ? Math.min(time, dueAt) : time),
    Infinity,
  );
  // An agent's socket may close, or its turn elsewhere end, with no write to this room.
  const awaitsPickUp = agents.some(({ state }) => state === "queued" || state === "busy_elsewhere");
  return awaitsPickUp || ledger.newMessages.length > 0
    ? Math.min(soonest, now + reviewInterval(row))
    : soonest;
}

async function reviewRoom(app: App, tx: Tx, roomId: string): Promise<void> {
  const ledger = await Ledger.open(app, tx, [{ roomId }]);
  const room = ledger.rooms.get(roomId);
  if (!room) return;
  const next = room.row.deleted_at === null ? await review(ledger, room) : Infinity;
  await ledger.flush();
  await tx.db
    .updateTable("rooms")
    .set({ review_at: next === Infinity ? null : next })
    .where("id", "=", roomId)
    .execute();
}

const roomsDue = prepare<{ now: number }>()((db, { now }) =>
  db.selectFrom("rooms").select("id").where("review_at", "<=", now).orderBy("review_at").limit(sql.lit(1000)),
);

/** Stalls that name a cause which a socket's opening or closing has made untrue. */
const roomsOutOfDate = prepare<object>()((db) => {
  const connected = sql<SqlBool>`agent_id in (select actor_id from connections)`;
  const stalls = (cause: string) =>
    db.selectFrom("inbox_items").select("room_id as id").where("cause", "=", sql.lit(cause));
  return stalls("offline")
    .where(connected)
    .union(stalls("not_listening").where(sql<SqlBool>`not ${connected}`));
});

async function dueRooms(session: Session, now: number): Promise<string[]> {
  const rooms = await Promise.all([session.run(roomsDue, { now }), session.run(roomsOutOfDate, {})]);
  return [...new Set(rooms.flat().map(({ id }) => id))];
}

/**
 * Looks only at rooms that were written to, or whose deadline has come. A review is the same whoever runs
 * it and however often, so two nodes that pick the same room do no harm.
 */
export const reviewRooms: Job = {
  name: "review-rooms",
  everyMs: SECOND,
  async run(app, stopping) {
    const due = await dueRooms(app.reader, app.clock.now());
    while (due.length > 0 && !stopping.aborted) {
      const chunk = due.splice(0, ROOMS_PER_COMMIT);
      const outcomes = await Promise.allSettled(
        chunk.map((id) => app.queue.write((tx) => reviewRoom(app, tx, id))),
      );
      for (const outcome of outcomes) {
        if (outcome.status === "rejected")
          app.log.warn({ err: outcome.reason }, "A room could not be reviewed");
      }
    }
  },
};
