import { limits } from "../../contract/limits.js";
import type { Session } from "../../store/engine.js";
import type { MessageRow } from "../../store/tables/rooms.js";
import type { InboxItemRow } from "../../store/tables/supervision.js";
import type { Attention } from "../messages/attention.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { activeMember } from "../rooms/roster.js";
import { editGuard, guardOf } from "./guard-state.js";
import { closeItems, type Finding, syncItems } from "./items.js";

function questionsIn({ tx }: Ledger, room: OpenRoom) {
  return tx.db
    .selectFrom("inbox_items")
    .selectAll()
    .where("room_id", "=", room.row.id)
    .where("kind", "=", "attention");
}

function questionFinding(agentId: string, messageId: string, since: number, details: object): Finding {
  return { kind: "attention", subject: messageId, since, readers: [agentId], agentId, messageId, details };
}

/** An assumption or a failure is only news, unless the agent says that it cannot go on. */
export function raiseQuestion(ledger: Ledger, room: OpenRoom, event: MessageRow, attention: Attention): void {
  const { kind, blocking } = attention;
  if (kind !== "question" && kind !== "review" && !blocking) return;
  const details = { attention_kind: kind, blocking: blocking ?? false };
  editGuard(ledger, room.row).hasItems = true;
  ledger.followUp(async () => {
    await syncItems(ledger, room, [], [questionFinding(event.sender_id, event.id, ledger.now, details)]);
    const ofAgent = questionsIn(ledger, room).where("agent_id", "=", event.sender_id);
    const beyondLimit = ofAgent.orderBy("subject", "desc").limit(1).offset(limits.questions_per_agent);
    await closeItems(ledger.tx, await beyondLimit.execute());
  });
}

export function resolveQuestion(ledger: Ledger, room: OpenRoom, eventId: string): void {
  if (!guardOf(room.row).hasItems) return;
  editGuard(ledger, room.row).answeredAt = ledger.now;
  ledger.followUp(async () =>
    closeItems(ledger.tx, await questionsIn(ledger, room).where("subject", "=", eventId).execute()),
  );
}

/** The questions that can still be answered: their event is not deleted, and their agent is in the room. */
export async function openQuestions(
  { db, dialect }: Session,
  room: OpenRoom,
  items: readonly InboxItemRow[],
): Promise<Finding[]> {
  const asked = items.filter(
    ({ kind, agent_id }) => kind === "attention" && activeMember(room.roster, agent_id as string),
  );
  if (asked.length === 0) return [];
  const ids = asked.map(({ subject }) => subject);
  const events = await db.selectFrom("messages").select("id").where(dialect.oneOf("id", ids)).execute();
  const kept = new Set(events.map(({ id }) => id));
  return asked
    .filter(({ subject }) => kept.has(subject))
    .map((item) =>
      questionFinding(item.agent_id as string, item.subject, item.since, JSON.parse(item.details)),
    );
}
