import type { MarkResult, Message } from "../../contract/messages.js";
import type { DeliveryRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { notFound } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import { pushUpdate } from "../messages/message-updates.js";
import type { StoredMessage } from "../messages/stored-message.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { batchInRoom, type Visit } from "../rooms/room-writes.js";
import { closeAttempt, markReached, openAttempt } from "./delivery-state.js";

export interface Queued {
  message: StoredMessage;
  delivery: DeliveryRow;
}

export function findQueued(
  ledger: Ledger,
  roomId: string,
  messageId: string,
  agentId: string,
): Queued | undefined {
  const message = ledger.messages.get(messageId);
  const delivery = message?.deliveries.find((each) => each.agent_id === agentId && each.room_id === roomId);
  return message && delivery && { message, delivery };
}

/** A message that does not mention the agent is reported as missing. */
export function requireQueued(
  { ledger, room }: Pick<Visit, "ledger" | "room">,
  messageId: string,
  agentId: string,
): Queued {
  const queued = findQueued(ledger, room.row.id, messageId, agentId);
  if (!queued) throw notFound("Message");
  return queued;
}

export function saveDelivery(ledger: Ledger, room: OpenRoom, { message, delivery }: Queued): Message {
  ledger.changedDeliveries.add(delivery);
  return pushUpdate(ledger, room, message);
}

export type Mark = { status: "processing" | "processed" } | { status: "failed"; error: string };

/** Resolves to nothing, and changes nothing, while the agent is stopped. */
export function markMessage(
  app: App,
  caller: Caller,
  roomId: string,
  messageId: string,
  mark: Mark,
): Promise<MarkResult | undefined> {
  return batchInRoom(app, caller, { roomId, messageIds: [messageId] }, (visit) => {
    const { ledger, room, member } = visit;
    const queued = requireQueued(visit, messageId, caller.id);
    if (member.stopped_at !== null) return undefined;
    if (mark.status === "processing") {
      openAttempt(queued.delivery, ledger.now);
    } else {
      closeAttempt(queued.delivery, mark.status === "failed" ? mark.error : undefined, ledger.now);
      ledger.publish({ kind: "turn_ended", agentId: caller.id, messageId, failed: mark.status === "failed" });
    }
    saveDelivery(ledger, room, queued);
    return {
      id: messageId,
      status: mark.status,
      attempt_number: queued.delivery.attempt_count,
      success: true,
    };
  });
}

/** Records that pushes really reached the agent, so that they are not replayed. */
export function confirmReached(
  app: App,
  caller: Caller,
  roomId: string,
  messageIds: string[],
): Promise<void> {
  return batchInRoom(app, caller, { roomId, messageIds }, ({ ledger, room }) => {
    for (const id of messageIds) {
      const queued = findQueued(ledger, roomId, id, caller.id);
      if (queued?.delivery.status !== "pending") continue;
      markReached(queued.delivery, ledger.now);
      saveDelivery(ledger, room, queued);
    }
  });
}
