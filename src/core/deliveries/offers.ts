import { type Expression, sql } from "kysely";
import type { Message } from "../../contract/messages.js";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { DeliveryRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import type { Caller } from "../identity/caller.js";
import { readRows } from "../messages/message-views.js";
import { batchInRoom } from "../rooms/room-writes.js";
import { countsOffers, IN_PLACE, recordOffer } from "./delivery-state.js";
import { findQueued, saveDelivery } from "./marks.js";

export type Due = Pick<DeliveryRow, "message_id" | "room_id" | "seq" | "status"> & { due_at: number };

type Id = Expression<string>;

/** Selects the room's id if it is open, and the agent is neither blocked nor stopped in it. */
export function workableRoom(db: Session["db"], agentId: Id, roomId: Id) {
  return db
    .selectFrom("participants")
    .innerJoin("rooms", "rooms.id", "participants.room_id")
    .select("participants.room_id")
    .where("rooms.status", "<>", "archived")
    .where("participants.room_id", "=", roomId)
    .where("participants.actor_id", "=", agentId)
    .where("participants.status", "<>", "blocked")
    .where("stopped_at", "is", null);
}

export function selectOffered(db: Session["db"]) {
  return db
    .selectFrom("deliveries")
    .select(["message_id", "room_id", "seq", "status", "due_at"])
    .where("due_at", "is not", null)
    .$castTo<Due>();
}

/** Deliveries that may be offered now or later, in rooms where their agent may work. */
export function selectDue(db: Session["db"]) {
  return selectOffered(db).where((eb) =>
    eb.exists(workableRoom(db, eb.ref("deliveries.agent_id"), eb.ref("deliveries.room_id"))),
  );
}

/** The same for one agent in one room. The seat is checked once, so a stopped room's backlog is not read. */
export function selectDueInRoom(db: Session["db"], agentId: Id, roomId: Id) {
  return selectOffered(db)
    .where("agent_id", "=", agentId)
    .where("room_id", "=", workableRoom(db, agentId, roomId));
}

/** Counts an offer. Resolves to false if someone else changed the delivery first, so it is no longer due. */
export function claimOffer(app: App, caller: Caller, { room_id, message_id }: Due): Promise<boolean> {
  return batchInRoom(
    app,
    caller,
    { roomId: room_id, messageIds: [message_id] },
    ({ ledger, room, member }) => {
      const queued = findQueued(ledger, room_id, message_id, caller.id);
      if (!queued || (queued.delivery.due_at ?? Infinity) > ledger.now || member.stopped_at !== null)
        return false;
      recordOffer(queued.delivery, ledger.now);
      if (queued.delivery.withheld) saveDelivery(ledger, room, queued);
      else ledger.changedDeliveries.add(queued.delivery);
      return true;
    },
  );
}

export async function offer(app: App, caller: Caller, due: Due): Promise<Message | undefined> {
  if (countsOffers(due) && !(await claimOffer(app, caller, due))) return undefined;
  return (await readRows(app, [due.message_id]))[0] as Message | undefined;
}

const anySpunOut = prepare<{ agentId: string }>()((db, { agentId }) =>
  db
    .selectFrom("deliveries")
    .select("message_id")
    .where("agent_id", "=", agentId)
    .where("status", "=", sql.lit("processing"))
    .where("due_at", ">", IN_PLACE)
    .limit(sql.lit(1)),
);

/** Puts half-done work back at the head of the line: a fresh client, or a resumed one, gets a fresh start. */
export async function forgiveSpinning(tx: Session, agentId: string, roomId?: string): Promise<void> {
  await tx.db
    .updateTable("deliveries")
    .set({ due_at: IN_PLACE, spins: 0 })
    .where("agent_id", "=", agentId)
    .where("status", "=", sql.lit("processing"))
    .$if(roomId !== undefined, (query) => query.where("room_id", "=", roomId as string))
    .execute();
}

export async function forgiveSpinningOnJoin(app: App, agentId: string, roomId?: string): Promise<void> {
  // Nearly always there is nothing to do, and a read is far cheaper than a commit.
  if ((await app.reader.run(anySpunOut, { agentId })).length > 0) {
    await app.queue.write((tx) => forgiveSpinning(tx, agentId, roomId));
  }
}
