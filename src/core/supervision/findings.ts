import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { DeliveryRow } from "../../store/tables/rooms.js";
import type { InboxItemRow } from "../../store/tables/supervision.js";
import { SECOND } from "../clock.js";
import { attemptsOf } from "../deliveries/delivery-state.js";
import { loadMessages, mentionedIn } from "../messages/stored-message.js";
import type { OpenRoom } from "../rooms/ledger.js";
import { settingsOf } from "../rooms/room-settings.js";
import { activeMember } from "../rooms/roster.js";
import { clip } from "../text.js";
import type { Examined } from "./examine.js";
import { guardOf } from "./guard-state.js";
import type { Finding } from "./items.js";
import { FRUITLESS_ATTEMPTS, RETRY_EXPECTED_WITHIN } from "./workload.js";

const ERRORS_SHOWN = 5;
const ERROR_CHARACTERS = 500;

/** Trouble with one message and one agent, which needs a person from `dueAt` on. */
export interface Concern extends Omit<Finding, "readers"> {
  agentId: string;
  messageId: string;
  dueAt: number;
}

/** A client that crashes on a message and restarts, or retries it unasked, is never parked and never silent. */
function isFruitless({ attempt_count, offers }: DeliveryRow): boolean {
  return attempt_count - offers >= FRUITLESS_ATTEMPTS;
}

function failureConcern(delivery: DeliveryRow): Concern {
  const { agent_id: agentId, message_id: messageId, attempt_count } = delivery;
  const since = isFruitless(delivery) ? (delivery.delivered_at as number) : delivery.changed_at;
  const parked = delivery.withheld === "parked";
  const errors = attemptsOf(delivery)
    .flatMap(({ error }) => error ?? [])
    .slice(-ERRORS_SHOWN)
    .map((error) => clip(error, ERROR_CHARACTERS));
  return {
    kind: "failed",
    subject: `${agentId} ${messageId}`,
    agentId,
    messageId,
    since,
    dueAt: parked ? 0 : since + RETRY_EXPECTED_WITHIN,
    details: { parked, attempt_count, errors },
  };
}

/** However long its backlog, an agent has one stall in a room. */
export function concernsOf({ seat, stall, workload }: Examined): Concern[] {
  const { turn } = workload;
  const failures = [...workload.failures, ...(turn && isFruitless(turn) ? [turn] : [])].map(failureConcern);
  if (!stall) return failures;
  const { cause, since, dueAt, mention } = stall;
  const agentId = seat.actor_id;
  return [
    ...failures,
    { kind: "stalled", subject: agentId, agentId, messageId: mention.message_id, cause, since, dueAt },
  ];
}

const deliveriesOf = prepare<{ messageId: string }>()((db, { messageId }) =>
  db.selectFrom("deliveries").selectAll().where("message_id", "=", messageId).orderBy("agent_id"),
);

/** Whom a handoff rests with. A deleted agent's delivery is erased, so only the message still names it. */
async function holderOf(
  session: Session,
  messageId: string,
  handed: readonly DeliveryRow[],
): Promise<Pick<DeliveryRow, "agent_id" | "seq"> | undefined> {
  if (handed[0]) return handed[0];
  const [message] = await loadMessages(session, [messageId]);
  if (!message) return undefined;
  const deletedId = mentionedIn(message.row).find(
    (id) => !message.deliveries.some(({ agent_id }) => agent_id === id),
  );
  return deletedId ? { agent_id: deletedId, seq: message.row.seq } : undefined;
}

/** A handoff that its agents are done with or gone from, and that nothing followed. */
export async function quietConcern(
  session: Session,
  now: number,
  room: OpenRoom,
  agents: readonly Examined[],
  items: readonly InboxItemRow[],
): Promise<Concern[]> {
  const messageId = guardOf(room.row).handoff;
  if (!messageId) return [];
  const deliveries = await session.run(deliveriesOf, { messageId });
  const handed = deliveries.filter(({ withheld }) => withheld !== "skipped");
  const holder = await holderOf(session, messageId, handed);
  if (!holder) return [];

  // Each of these has a cause of its own, which says more.
  const isUnfinished = handed.some(({ agent_id, status }) => {
    const workload = agents.find(({ seat }) => seat.actor_id === agent_id)?.workload;
    return (
      activeMember(room.roster, agent_id) &&
      (status === "delivered" ? workload?.turn || workload?.next : status !== "processed")
    );
  });
  const handedAt = Math.floor(holder.seq / 1000);
  const isWithPerson = items.some(
    ({ kind, since }) => kind === "loop" || kind === "budget" || (kind === "attention" && since >= handedAt),
  );
  // Once it is reported, the turn that a nudge starts does not count as progress until something is posted.
  const isReported = items.some(({ cause }) => cause === "quiet");
  const isAnyoneAtWork = agents.some(({ stall }) => stall && stall.dueAt > now);
  if (isWithPerson || (!isReported && (isUnfinished || isAnyoneAtWork))) return [];

  const since = Math.max(room.row.last_message_at ?? 0, ...handed.map(({ changed_at }) => changed_at));
  const dueAt = since + settingsOf(room.row).quiet_after_seconds * SECOND;
  return [
    { kind: "stalled", subject: "quiet", agentId: holder.agent_id, messageId, cause: "quiet", since, dueAt },
  ];
}
