import { SYSTEM_ACTOR } from "../identity/actors.js";
import { appendText } from "../messages/append.js";
import { type ResolvedMention, tokenFor } from "../messages/mention-text.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { settingsOf } from "../rooms/room-settings.js";
import { activeMember, type Member } from "../rooms/roster.js";
import { spentBudget } from "./budget.js";
import type { Concern } from "./findings.js";
import { editGuard, guardOf, shortId } from "./guard-state.js";

export interface Nudge {
  agent: Member;
  /** The message that it is silent on, and that message's sender. */
  messageId: string;
  waiter: Member | undefined;
}

const keyOf = ({ agent, messageId }: Nudge): string => shortId(agent.id) + shortId(messageId);

/** One for each stalled agent that can hear, and has not been nudged about that message before. */
export function nudgesDue(
  room: OpenRoom,
  stalls: readonly Concern[],
  senders: ReadonlyMap<string, string>,
): Nudge[] {
  if (!settingsOf(room.row).nudge || spentBudget(room.row)) return [];
  const sent = new Set(guardOf(room.row).nudged);
  const nudges: Nudge[] = [];
  for (const { cause, agentId, messageId } of stalls) {
    const agent = activeMember(room.roster, agentId);
    const senderId = senders.get(messageId) as string;
    if (cause !== "silent" && cause !== "quiet") continue;
    if (!agent || agent.stopped_at !== null || senderId === SYSTEM_ACTOR.id) continue;
    const nudge = { agent, messageId, waiter: activeMember(room.roster, senderId) };
    if (!sent.has(keyOf(nudge))) nudges.push(nudge);
    sent.add(keyOf(nudge));
  }
  return nudges;
}

export function sendNudge(ledger: Ledger, room: OpenRoom, nudge: Nudge): void {
  const { agent, messageId, waiter } = nudge;
  const guard = editGuard(ledger, room.row);
  // Enough for every stall that the room can have at once.
  guard.nudged = [...(guard.nudged ?? []), keyOf(nudge)].slice(-2 * room.roster.size);

  const mentions: ResolvedMention[] = [{ member: agent, kind: "mention" }];
  if (waiter) mentions.push({ member: waiter, kind: "reference" });
  const content =
    `${tokenFor(agent.id)} ${waiter ? tokenFor(waiter.id) : "The room"} is still waiting for you. ` +
    "Carry on if you can, or tell them where the work stands. This reminder is automatic: do not reply to its sender.";
  // A nudge is no sign of life, so the room stays as quiet as it was.
  const { last_message_at } = room.row;
  const metadata = { nudge: { message_id: messageId, reply_to: waiter?.id ?? null } };
  appendText(ledger, room, SYSTEM_ACTOR, { content, mentions, metadata });
  room.row.last_message_at = last_message_at;
}
