import type { Attempt, DeliveryStatus, Message, MessageMetadata } from "../../contract/messages.js";
import type { DeliveryRow } from "../../store/tables/rooms.js";
import { iso } from "../clock.js";
import { clip } from "../text.js";
import { attemptsOf } from "./delivery-state.js";

function attemptViews(delivery: DeliveryRow): Attempt[] {
  return attemptsOf(delivery).map(({ started_at, completed_at, error }, index, kept) => ({
    attempt_number: delivery.attempt_count - kept.length + index + 1,
    status: error !== undefined ? "failed" : completed_at === undefined ? "processing" : "success",
    started_at: iso(started_at),
    completed_at: iso(completed_at ?? null),
    error: error ?? null,
  }));
}

export function deliveryMetadata(deliveries: readonly DeliveryRow[]): MessageMetadata {
  const metadata: MessageMetadata = {};
  for (const delivery of deliveries) {
    const { agent_id, status, withheld } = delivery;
    if (withheld) {
      metadata.withheld ??= {};
      metadata.withheld[agent_id] = withheld;
    }
    if (status === "pending") continue;
    metadata.delivery_status ??= {};
    metadata.delivery_status[agent_id] = {
      status,
      current_attempt: delivery.attempt_count,
      delivered_at: iso(delivery.delivered_at),
      processed_at: status === "processed" ? iso(delivery.changed_at) : null,
      attempts: attemptViews(delivery),
    };
  }
  return metadata;
}

const ERROR_CHARACTERS_IN_FRAME = 200;

/** Keeps each agent's last attempt only, so that a message to 100 failing agents still fits a frame. */
export function abridgeAttempts(message: Message): Message {
  const statuses = message.metadata.delivery_status;
  if (!statuses) return message;
  const abridged = Object.entries(statuses).map(([agentId, status]): [string, DeliveryStatus] => {
    const attempts = status.attempts
      .slice(-1)
      .map((last) => ({ ...last, error: last.error && clip(last.error, ERROR_CHARACTERS_IN_FRAME) }));
    return [agentId, { ...status, attempts }];
  });
  return { ...message, metadata: { ...message.metadata, delivery_status: Object.fromEntries(abridged) } };
}
