import type { Session } from "../../store/engine.js";
import type { InboxItemRow } from "../../store/tables/supervision.js";
import type { OpenRoom } from "../rooms/ledger.js";
import { examine, readBusySeats, readSenders } from "./examine.js";
import { concernsOf, quietConcern } from "./findings.js";
import { guardOf } from "./guard-state.js";
import { holdFindings } from "./holds.js";
import { type Finding, readItems } from "./items.js";
import { type Nudge, nudgesDue } from "./nudge.js";
import { openQuestions } from "./questions.js";
import { reviewInterval } from "./schedule.js";

export interface Assessment {
  /** The room's items as they are stored, and as they should be. */
  items: InboxItemRow[];
  findings: Finding[];
  nudges: Nudge[];
  /** When time alone could next change that. */
  nextAt: number | null;
}

/** Works out what in a room needs a person. It only reads. */
export async function assess(session: Session, now: number, room: OpenRoom): Promise<Assessment> {
  const { row } = room;
  const items = guardOf(row).hasItems ? await readItems(session, row.id) : [];
  const isActive = row.status === "active";
  const agents = isActive
    ? await examine(session, now, row, await readBusySeats(session, row.id), items)
    : [];
  const quiet = isActive ? await quietConcern(session, now, room, agents, items) : [];
  const concerns = [...agents.flatMap(concernsOf), ...quiet];
  const due = concerns.filter(({ dueAt }) => dueAt <= now);
  const senders = await readSenders(session, [...new Set(due.map(({ messageId }) => messageId))]);

  let nextAt = concerns.reduce((time, { dueAt }) => (dueAt > now ? Math.min(time, dueAt) : time), Infinity);
  // An agent's socket may close, or its turn elsewhere end, with no write to this room.
  if (agents.some(({ state }) => state === "queued" || state === "busy_elsewhere")) {
    nextAt = Math.min(nextAt, now + reviewInterval(row));
  }
  return {
    items,
    findings: [
      ...(await openQuestions(session, room, items)),
      ...holdFindings(room, now),
      ...due.map((concern) => ({
        ...concern,
        readers: [concern.agentId, senders.get(concern.messageId) ?? []].flat(),
      })),
    ],
    nudges: nudgesDue(room, due, senders),
    nextAt: nextAt === Infinity ? null : nextAt,
  };
}
