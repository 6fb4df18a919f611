import type { InboxItemRow } from "../../store/tables/supervision.js";
import { SYSTEM_ACTOR } from "../identity/actors.js";
import { appendText } from "../messages/append.js";
import { type ResolvedMention, tokenFor } from "../messages/mention-text.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { settingsOf } from "../rooms/room-settings.js";
import { activeMember } from "../rooms/roster.js";
import { spentBudget } from "./budget.js";
import { editGuard, shortId } from "./guard-state.js";

const NUDGES_REMEMBERED = 8;

/** Mentions the agent of a new stall, if it can hear and has not been nudged about that message before. */
export function nudge(
  ledger: Ledger,
  room: OpenRoom,
  item: InboxItemRow,
  senderId: string | undefined,
): void {
  if (!settingsOf(room.row).nudge || (item.cause !== "silent" && item.cause !== "quiet")) return;
  const agent = activeMember(room.roster, item.agent_id as string);
  if (!agent || agent.stopped_at !== null || senderId === SYSTEM_ACTOR.id || spentBudget(room.row)) return;
  const guard = editGuard(ledger, room.row);
  const key = shortId(agent.id) + shortId(item.message_id as string);
  if (guard.nudged?.includes(key)) return;
  guard.nudged = [...(guard.nudged ?? []), key].slice(-NUDGES_REMEMBERED);

  const waiter = activeMember(room.roster, senderId as string);
  const mentions: ResolvedMention[] = [{ member: agent, kind: "mention" }];
  if (waiter) mentions.push({ member: waiter, kind: "reference" });
  const content =
    `${tokenFor(agent.id)} ${waiter ? tokenFor(waiter.id) : "The room"} is still waiting for you. ` +
    "Carry on if you can, or tell them where the work stands. This reminder is automatic: do not reply to its sender.";
  // A nudge is no sign of life, so the room stays as quiet as it was.
  const { last_message_at } = room.row;
  const metadata = { nudge: { message_id: item.message_id, reply_to: waiter?.id ?? null } };
  appendText(ledger, room, SYSTEM_ACTOR, { content, mentions, metadata });
  room.row.last_message_at = last_message_at;
}
