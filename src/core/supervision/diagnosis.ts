import type { AgentState } from "../../contract/status.js";
import type { Session } from "../../store/engine.js";
import type { ParticipantRow, RoomRow } from "../../store/tables/rooms.js";
import type { InboxItemRow } from "../../store/tables/supervision.js";
import { SECOND } from "../clock.js";
import { openTurns } from "../deliveries/turns.js";
import { settingsOf } from "../rooms/room-settings.js";
import { spentBudget } from "./budget.js";
import { guardOf } from "./guard-state.js";
import { loopOf } from "./loop-guard.js";
import type { Mention, Workload } from "./workload.js";

/** Time enough for a replay after a join, and for the pong that confirms a push. */
const PICK_UP = 10 * SECOND;

/** Work elsewhere excuses this many silences, so that a mention which is passed over for good still shows. */
const TURNS_AHEAD = 4;

/** All that is known of one agent in one room. */
export interface Situation {
  now: number;
  room: RoomRow;
  seat: ParticipantRow;
  connected: boolean;
  workload: Workload;
  /** The room's inbox items. */
  items: readonly InboxItemRow[];
}

export interface Stall {
  cause: "offline" | "not_listening" | "silent";
  mention: Mention;
  since: number;
  /** When it needs a person, if nothing changes. */
  dueAt: number;
}

export interface Diagnosis {
  state: AgentState;
  since?: number | null | undefined;
  retryAt?: number | undefined;
  /** The stall that the agent is in, or heading for. */
  stall?: Stall;
}

function questionsOf({ items, seat }: Situation): InboxItemRow[] {
  return items.filter(({ kind, agent_id }) => kind === "attention" && agent_id === seat.actor_id);
}

function midTurn(situation: Situation, turn: Mention): Diagnosis {
  const { now, room, seat, workload } = situation;
  const question = questionsOf(situation).find(
    ({ since, details, message_id }) =>
      since >= turn.changed_at && (JSON.parse(details).blocking || message_id === workload.lastPost?.id),
  );
  if (question) return { state: "awaiting_answer", since: question.since };

  // Activity reports do not count: a client's timer keeps sending them while its turn hangs.
  const postedAt = Math.floor((workload.lastPost?.seq ?? 0) / 1000);
  const since = Math.max(turn.changed_at, postedAt, seat.updated_at, guardOf(room).answeredAt ?? 0);
  const dueAt = since + settingsOf(room).silent_after_seconds * SECOND;
  const stall: Stall = { cause: "silent", mention: turn, since, dueAt };
  if (dueAt <= now) return { state: "silent", since, stall };
  if ((turn.due_at ?? 0) > now) return { state: "backing_off", since, retryAt: turn.due_at as number, stall };
  return { state: "working", since: turn.changed_at, stall };
}

async function isBusyElsewhere(session: Session, { now, seat }: Situation): Promise<boolean> {
  const turns = await openTurns(session, seat.actor_id);
  return turns.some((turn) => turn.last_sign_at + settingsOf(turn).silent_after_seconds * SECOND > now);
}

async function beforeTurn(
  session: Session,
  situation: Situation,
  mention: Mention & { since: number },
): Promise<Diagnosis> {
  const { now, room, seat, connected } = situation;
  const { offline_after_seconds, silent_after_seconds } = settingsOf(room);
  const since = Math.max(mention.since, seat.updated_at);
  const stalling = (cause: Stall["cause"], seconds: number, meanwhile: AgentState): Diagnosis => {
    const dueAt = since + seconds * SECOND;
    return { state: dueAt <= now ? cause : meanwhile, since, stall: { cause, mention, since, dueAt } };
  };
  if (connected && mention.status === "pending") {
    return stalling(
      "not_listening",
      offline_after_seconds,
      now - since < PICK_UP ? "queued" : "not_listening",
    );
  }
  // An agent that takes one turn at a time may well poll, and so have no socket.
  if (await isBusyElsewhere(session, situation)) {
    const patience = Math.max(offline_after_seconds, TURNS_AHEAD * silent_after_seconds);
    return stalling(connected ? "silent" : "offline", patience, "busy_elsewhere");
  }
  if (connected) return stalling("silent", silent_after_seconds, "queued");
  return stalling("offline", offline_after_seconds, "offline");
}

function atRest(situation: Situation): Diagnosis {
  const { now, room, seat, connected, workload } = situation;
  const heldSince = (kind: string) => situation.items.find((item) => item.kind === kind)?.since;
  if (spentBudget(room)) return { state: "held_by_budget", since: heldSince("budget") };
  if (loopOf(guardOf(room), seat.actor_id)) return { state: "held_by_loop", since: heldSince("loop") };

  const [failure] = workload.failures.toSorted(
    (a, b) => (a.due_at ?? Number.MAX_VALUE) - (b.due_at ?? Number.MAX_VALUE),
  );
  if (failure?.withheld) return { state: "parked", since: failure.changed_at };
  if (failure)
    return { state: "backing_off", since: failure.changed_at, retryAt: Math.max(failure.due_at ?? 0, now) };
  const [question] = questionsOf(situation);
  if (question) return { state: "awaiting_answer", since: question.since };
  return { state: connected ? "idle" : "offline" };
}

/** The one reason that best explains what an agent is doing. The inbox and the status routes share it. */
export async function diagnose(session: Session, situation: Situation): Promise<Diagnosis> {
  const { seat, workload } = situation;
  if (seat.status === "blocked") return { state: "blocked", since: seat.updated_at };
  if (seat.stopped_at !== null) return { state: "stopped", since: seat.stopped_at };
  if (workload.turn) return midTurn(situation, workload.turn);
  return workload.next ? beforeTurn(session, situation, workload.next) : atRest(situation);
}
