import type { MessageRow } from "../../store/tables/rooms.js";
import type { ActorName } from "../identity/actors.js";
import {
  agentsWokenBy,
  appendEvent,
  appendText,
  type EventDraft,
  type TextDraft,
} from "../messages/append.js";
import type { Attention } from "../messages/attention.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { settingsOf } from "../rooms/room-settings.js";
import type { Member } from "../rooms/roster.js";
import { spentBudget } from "./budget.js";
import { type Gist, readGist } from "./gist.js";
import { guardOf } from "./guard-state.js";
import { followHandoff } from "./handoff.js";
import { announceLoop, liftAllLoops, mindBudget } from "./holds.js";
import { hashText } from "./lexicon.js";
import { isSpeakingTool, loopOf, noteWork, watchForLoop } from "./loop-guard.js";
import { raiseQuestion, resolveQuestion } from "./questions.js";
import { recordTokens, reportedTokens, totalOf } from "./token-usage.js";

function heldAmong(room: OpenRoom, sender: ActorName, agents: Member[]): Member[] {
  if (spentBudget(room.row)) return agents;
  const guard = guardOf(room.row);
  const loop = loopOf(guard, sender.id);
  return loop ? agents.filter(({ id }) => loopOf(guard, id) === loop) : [];
}

function gistOf({ content, attachments }: TextDraft): Gist {
  const gist = readGist(content);
  if (!attachments?.length) return gist;
  return {
    ...gist,
    kind: "substance",
    hash: hashText(attachments.map(({ sha256 }) => sha256).join(), gist.hash),
  };
}

function watchAgentText(
  ledger: Ledger,
  room: OpenRoom,
  row: MessageRow,
  draft: TextDraft,
  woken: Member[],
): void {
  const guard = guardOf(room.row);
  const gist = woken.length > 0 ? gistOf(draft) : undefined;
  followHandoff(room, row, draft, gist);
  if (gist && settingsOf(room.row).loop_guard) {
    const loop = watchForLoop(ledger, room.row, row.sender_id, woken, gist);
    if (loop) announceLoop(ledger, room, loop);
  }
  mindBudget(ledger, room, () => {
    guard.messages = (guard.messages ?? 0) + 1;
  });
}

export interface WatchedText {
  id: string;
  /** The agents that it mentions but does not wake yet. */
  held: Member[];
}

/** `appendText` under the room's guards. It is on the path of every send, so it runs no query. */
export function appendWatchedText(
  ledger: Ledger,
  room: OpenRoom,
  sender: ActorName,
  draft: TextDraft,
): WatchedText {
  const agents = agentsWokenBy(draft.mentions);
  const held = heldAmong(room, sender, agents);
  const isFree = held.length === 0;
  const row = appendText(
    ledger,
    room,
    sender,
    isFree ? draft : { ...draft, held: new Set(held.map(({ id }) => id)) },
  );
  if (draft.metadata?.resolves) resolveQuestion(ledger, room, draft.metadata.resolves);
  if (sender.type === "Agent") {
    watchAgentText(
      ledger,
      room,
      row,
      draft,
      isFree ? agents : agents.filter((agent) => !held.includes(agent)),
    );
  } else {
    followHandoff(room, row, draft);
    liftAllLoops(ledger, room, sender);
  }
  return { id: row.id, held };
}

function countTokens(ledger: Ledger, room: OpenRoom, agentId: string, { metadata }: EventDraft): void {
  const tokens = reportedTokens(metadata);
  if (!tokens) return;
  const guard = guardOf(room.row);
  mindBudget(ledger, room, () => {
    guard.tokens = (guard.tokens ?? 0) + totalOf(tokens);
  });
  recordTokens(ledger, { room_id: room.row.id, agent_id: agentId, ...tokens });
}

/** `appendEvent` for what a participant posts, which may be work, a question, an answer or a usage report. */
export function appendWatchedEvent(
  ledger: Ledger,
  room: OpenRoom,
  sender: Member,
  draft: EventDraft,
  attention: Attention | undefined,
): MessageRow {
  const row = appendEvent(ledger, room, sender, draft);
  const resolves = draft.metadata?.resolves;
  if (typeof resolves === "string") resolveQuestion(ledger, room, resolves.toLowerCase());
  if (sender.type !== "Agent") return row;

  if (attention && !attention.resolves) raiseQuestion(ledger, room, row, attention);
  const isToolUse = draft.type === "tool_call" || draft.type === "tool_result";
  if (isToolUse && guardOf(room.row).streaks && !isSpeakingTool(draft.content)) {
    noteWork(ledger, room, sender.id);
  }
  countTokens(ledger, room, sender.id, draft);
  return row;
}
