import type { App, Tx } from "../../src/core/app.js";
import { newDelivery } from "../../src/core/deliveries/delivery-state.js";
import { newId } from "../../src/core/ids.js";
import { tallyRooms } from "../../src/core/messages/tally-blocks.js";
import { indexRooms } from "../../src/core/search/indexing.js";
import type { DeliveryRow, MessageRow } from "../../src/store/tables/rooms.js";
import { messageText } from "../load/message-text.js";
import type { Room } from "../peers/roster.js";

const ROWS_PER_WRITE = 5000;
const TYPES = ["text", "tool_call", "text", "tool_result"] as const;

function rowAt({ id, sender, agent }: Room, index: number, seq: number): MessageRow {
  const type = TYPES[index % TYPES.length] as MessageRow["type"];
  const isText = type === "text";
  return {
    id: newId(),
    room_id: id,
    seq,
    type,
    sender_id: isText ? sender.id : agent.id,
    sender_type: "Agent",
    thread_id: null,
    edited_at: null,
    pinned_at: null,
    attachments: null,
    metadata: JSON.stringify(isText ? { mentions: [{ id: agent.id, kind: "mention" }], status: "sent" } : {}),
    content: `${isText ? `@[[${agent.id}]] ` : ""}${messageText(index)}`,
  };
}

function processed(delivery: DeliveryRow): DeliveryRow {
  const now = delivery.changed_at;
  const attempts = JSON.stringify([{ started_at: now, completed_at: now }]);
  return { ...delivery, status: "processed", due_at: null, attempt_count: 1, attempts, delivered_at: now };
}

export interface History {
  total: number;
  /** The mentions among this many of the newest rows are still in the agent's queue. */
  unfinished: number;
}

async function appendRows(tx: Tx, room: Room, first: number, { total, unfinished }: History): Promise<void> {
  const { seq } = await tx.db
    .selectFrom("rooms")
    .select("seq")
    .where("id", "=", room.id)
    .executeTakeFirstOrThrow();
  const length = Math.min(ROWS_PER_WRITE, total - first);
  const rows = Array.from({ length }, (_, offset) => rowAt(room, first + offset, seq + 1 + offset));
  const deliveries = rows.flatMap((row, offset) => {
    if (row.type !== "text") return [];
    const delivery = newDelivery(row, room.agent.id, false, Date.now());
    return first + offset < total - unfinished ? processed(delivery) : delivery;
  });
  await tx.saveMany({ table: "messages" }, rows);
  await tx.saveMany({ table: "deliveries" }, deliveries);
  await tx.db
    .updateTable("rooms")
    .set({ seq: seq + length })
    .where("id", "=", room.id)
    .execute();
}

/** Writes a history faster than requests could, then indexes and tallies it with the server's own code. */
export async function seedRoom(store: App, room: Room, history: History): Promise<void> {
  for (let first = 0; first < history.total; first += ROWS_PER_WRITE) {
    await store.queue.write((tx) => appendRows(tx, room, first, history));
  }
  // A store that grew over time would have its statistics by now.
  if (store.reader.dialect.name === "postgres") await store.queue.write((tx) => tx.execute("analyze"));
  await tallyRooms(store, [room.id]);
  await indexRooms(store, [room.id]);
}
