import type { Message } from "bandstand/client";
import type { RoomSettings } from "#contract/room-settings";
import { SECOND } from "../../ui/format";
import { type Receipt, receiptsOf } from "../timeline/receipt-state";
import { senderName } from "../timeline/sender";
import { lengthOf, merged, type Stretch, without } from "./stretches";

export interface Span extends Stretch {
  kind: "wait" | "turn" | "failure" | "stall" | "silence";
  /** The mention that it is about. */
  message: Message;
  /** Whether it is still going on. */
  isOpen?: boolean;
}

export interface Lane {
  actor: { id: string; name: string; type: string };
  turns: Span[];
  /** The time in which a mention waited and the agent had no turn here. */
  waits: Span[];
  /** The time within its turns in which it posted nothing for too long. */
  silences: Span[];
}

export interface Handoff {
  at: number;
  message: Message;
  from: string;
  /** Nobody, for a note. */
  to: string[];
}

export interface Run {
  lanes: Lane[];
  handoffs: Handoff[];
}

/** Silences are read a moment after the turns that they lie in. */
const LAG_MS = 10 * SECOND;

function turnsOf(message: Message, { attempts, finishedAt }: Receipt, now: number): Span[] {
  return attempts.map(({ status, started_at, completed_at }, index) => {
    const end = completed_at ?? attempts[index + 1]?.started_at ?? finishedAt;
    const from = Date.parse(started_at);
    return {
      kind: status === "failed" ? "failure" : "turn",
      message,
      isOpen: !end,
      from,
      to: end ? Date.parse(end) : Math.max(from, now),
    };
  });
}

function waitEnd(receipt: Receipt, later: Message[], now: number): number {
  const { agent, state, attempts, finishedAt } = receipt;
  if (finishedAt) return Date.parse(finishedAt);
  // Some clients never mark anything. For them, posting after a mention arrived is answering it.
  const answer =
    state === "delivered" && attempts.length === 0 && later.find(({ sender_id }) => sender_id === agent.id);
  return answer ? Date.parse(answer.inserted_at) : now;
}

/** A span that was cut out of several is about the oldest of them that was unfinished when it began. */
function attributed(span: Span, sources: Span[]): Span {
  const source = sources.find(({ from, to }) => from <= span.from && span.from < to) ?? span;
  return { ...span, message: source.message };
}

/** What a room's messages, oldest first, say about who worked, waited and handed off when. */
export function runOf(messages: Message[], { offline_after_seconds }: RoomSettings, now: number): Run {
  const lanes = new Map<string, Lane>();
  function laneOf(actor: Lane["actor"]): Lane {
    if (!lanes.has(actor.id)) lanes.set(actor.id, { actor, turns: [], waits: [], silences: [] });
    return lanes.get(actor.id) as Lane;
  }
  const handoffs = messages.map((message, index): Handoff => {
    const at = Date.parse(message.inserted_at);
    const from = laneOf({
      id: message.sender_id,
      name: senderName(message),
      type: message.sender_type,
    });
    const mentioned = (message.metadata.mentions ?? []).filter(({ kind }) => kind === "mention");
    const to = mentioned.map(({ id, name, type }) =>
      laneOf({
        id,
        name: message.metadata.imported ? `${name} (imported)` : name,
        type: type === "user" ? "User" : "Agent",
      }),
    );
    for (const receipt of receiptsOf(message)) {
      const lane = laneOf({ ...receipt.agent, type: "Agent" });
      lane.turns.push(...turnsOf(message, receipt, now));
      lane.waits.push({
        kind: "wait",
        message,
        from: at,
        to: waitEnd(receipt, messages.slice(index), now),
      });
    }
    return { at, message, from: from.actor.id, to: to.map(({ actor }) => actor.id) };
  });
  for (const lane of lanes.values()) {
    const busy = merged(lane.turns);
    lane.waits = merged(lane.waits)
      .flatMap((wait) => without(wait, busy))
      .map((wait) => attributed(wait, lane.waits))
      .map((wait) => ({
        ...wait,
        isOpen: wait.to === now,
        kind: lengthOf(wait) >= offline_after_seconds * SECOND ? "stall" : "wait",
      }));
  }
  const isPerson = ({ actor }: Lane): number => Number(actor.type === "User");
  return { lanes: [...lanes.values()].sort((a, b) => isPerson(b) - isPerson(a)), handoffs };
}

/** The parts of an agent's silences that fell within its turns, where they are still long enough to be stalls. */
export function silentSpans(turns: Span[], silences: Stretch[], thresholdMs: number): Span[] {
  return merged(turns).flatMap((turn) =>
    silences
      .map(
        ({ from, to }): Span => ({
          kind: "silence",
          message: turn.message,
          from: Math.max(from, turn.from),
          to: Math.min(to, turn.to),
        }),
      )
      .filter((span) => lengthOf(span) >= thresholdMs)
      .map((span) => ({
        ...attributed(span, turns),
        isOpen: turns.some(({ isOpen, from, to }) => isOpen && from <= span.to && span.to > to - LAG_MS),
      })),
  );
}
