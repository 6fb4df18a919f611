import type { Message, SentMessage } from "../../contract/messages.js";
import type { App } from "../app.js";
import { conflict, notFound } from "../errors.js";
import { requireActor } from "../identity/actors.js";
import { type Caller, writeAs } from "../identity/caller.js";
import { appendText } from "../messages/append.js";
import type { ResolvedMention } from "../messages/mention-text.js";
import { sentView } from "../messages/send.js";
import { textMetadata } from "../messages/stored-message.js";
import { requireOpen, type Visit, withRoom, writeInRoom } from "../rooms/room-writes.js";
import { activeMember, type Member } from "../rooms/roster.js";
import { requireSeat } from "../rooms/seat.js";
import { followRetry } from "../supervision/handoff.js";
import { requireStanding } from "../supervision/oversight.js";
import { skip } from "./delivery-state.js";
import { firstInLanes, UNFINISHED_LANES } from "./lanes.js";
import { findQueued, type Queued, requireQueued, saveDelivery } from "./marks.js";

const CLEAR_CHUNK = 200;

type Locked = Pick<Visit, "ledger" | "room">;

/** For anyone in the room, or for the agent's owner if the room has no person in it. */
function stepIn<Result>(
  app: App,
  caller: Caller,
  { roomId, messageId, agentId }: Record<"roomId" | "messageId" | "agentId", string>,
  action: (locked: Locked, queued: Queued) => Result | Promise<Result>,
): Promise<Result> {
  return writeAs(app, caller, (tx) =>
    withRoom(app, tx, { roomId, messageIds: [messageId] }, (ledger, room) => {
      const { seats, isOutside } = requireStanding(room.roster, caller);
      if (isOutside && !seats.some(({ id }) => id === agentId)) throw notFound("Message");
      return action({ ledger, room }, requireQueued({ ledger, room }, messageId, agentId));
    }),
  );
}

function requireAgent({ room }: Locked, agentId: string): Member {
  const agent = activeMember(room.roster, agentId);
  if (agent?.type !== "Agent") throw notFound("Agent");
  return agent;
}

function takeOutOfQueue({ ledger, room }: Locked, queued: Queued): Message {
  skip(queued.delivery, ledger.now);
  ledger.publish({
    kind: "turn_ended",
    agentId: queued.delivery.agent_id,
    messageId: queued.delivery.message_id,
    failed: false,
  });
  return saveDelivery(ledger, room, queued);
}

export function skipDelivery(
  app: App,
  caller: Caller,
  roomId: string,
  messageId: string,
  agentId: string,
): Promise<Message> {
  return stepIn(app, caller, { roomId, messageId, agentId }, (visit, queued) => {
    if (queued.delivery.status === "processed")
      throw conflict("This message is no longer in the agent's queue.");
    return takeOutOfQueue(visit, queued);
  });
}

/** Allows one retry of a delivery, so that a second click, or a second person, cannot double the work. */
async function recordRetry({ ledger }: Locked, { message: { row }, delivery }: Queued): Promise<void> {
  const stored = textMetadata(row);
  const retriedFor = stored.retried_for ?? [];
  if (retriedFor.includes(delivery.agent_id)) {
    throw conflict("This message was already sent again. Retry the copy instead.", "already_retried");
  }
  row.metadata = JSON.stringify({ ...stored, retried_for: [...retriedFor, delivery.agent_id] });
  await ledger.tx.db
    .updateTable("messages")
    .set({ metadata: row.metadata })
    .where("id", "=", row.id)
    .execute();
}

/**
 * The copy comes from whoever sent the original, so that the agent answers the right participant and
 * grants it no more trust than before. If they have left, it comes from the person who retries.
 */
export function retryDelivery(
  app: App,
  caller: Caller,
  roomId: string,
  messageId: string,
  agentId: string,
): Promise<SentMessage> {
  return stepIn(app, caller, { roomId, messageId, agentId }, async (visit, queued) => {
    const { ledger, room } = visit;
    const agent = requireAgent(visit, agentId);
    requireOpen(room);
    const { row } = queued.message;
    const { status, withheld } = queued.delivery;
    // Otherwise any participant could make an agent repeat finished work in someone else's name.
    if (status === "processed" && !withheld) throw conflict("The agent has already processed this message.");
    await recordRetry(visit, queued);
    takeOutOfQueue(visit, queued);

    const { mentions: original = [], resolves, reply_chain } = textMetadata(row);
    const mentions = original.flatMap(({ id }): ResolvedMention[] => {
      const named = room.roster.get(id);
      return named ? [{ member: named, kind: named === agent ? "mention" : "reference" }] : [];
    });
    const sender = activeMember(room.roster, row.sender_id) ?? (await requireActor(ledger.tx, caller.id));
    const copy = appendText(ledger, room, sender, {
      content: row.content,
      mentions,
      attachments: JSON.parse(row.attachments ?? "[]"),
      metadata: { resolves, reply_chain, retry_of: row.id, retried_by: caller.id },
    });
    followRetry(room, row.id, copy.id);
    return sentView(copy.id, mentions);
  });
}

/** Skips what is queued now, in chunks. Mentions that arrive meanwhile stay. */
export async function clearQueue(app: App, caller: Caller, roomId: string, agentId: string): Promise<number> {
  const { seq } = await requireSeat(app.reader, caller.id, roomId);
  const sentSoFar = app.reader.db
    .selectFrom("deliveries")
    .select(["message_id", "seq"])
    .where("agent_id", "=", agentId)
    .where("room_id", "=", roomId)
    .where("seq", "<=", seq);
  const unfinished = firstInLanes(app.reader.db, UNFINISHED_LANES, sentSoFar, CLEAR_CHUNK);
  let skipped = 0;
  for (let more = true; more; ) {
    const messageIds = (await unfinished.execute()).map((row) => row.message_id);
    skipped += await writeInRoom(app, caller, { roomId, messageIds }, (visit) => {
      requireAgent(visit, agentId);
      const open = messageIds
        .flatMap((id) => findQueued(visit.ledger, roomId, id, agentId) ?? [])
        .filter(({ delivery }) => delivery.status !== "processed");
      for (const queued of open) takeOutOfQueue(visit, queued);
      return open.length;
    });
    more = messageIds.length === CLEAR_CHUNK;
  }
  return skipped;
}
