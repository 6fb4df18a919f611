import { sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { ParticipantRow, RoomRow } from "../../store/tables/rooms.js";
import type { InboxItemRow } from "../../store/tables/supervision.js";
import { UNFINISHED_LANES } from "../deliveries/lanes.js";
import { onlineAmong } from "../identity/presence.js";
import { type Diagnosis, diagnose, type Situation } from "./diagnosis.js";
import { readWorkload } from "./workload.js";

export type Examined = Situation & Diagnosis;

const seatsWithWork = prepare<{ roomId: string }>()((db, { roomId }) =>
  db
    .selectFrom("participants")
    .selectAll()
    .where("room_id", "=", roomId)
    .where("status", "<>", "blocked")
    .where(({ exists, or, selectFrom }) => {
      const queue = selectFrom("deliveries")
        .select("seq")
        .whereRef("agent_id", "=", "participants.actor_id")
        .where("deliveries.room_id", "=", roomId);
      // The offset keeps PostgreSQL from hashing all of a room's deliveries to answer an `or`.
      return or(
        UNFINISHED_LANES.map((lane) => exists(queue.where(lane).limit(sql.lit(1)).offset(sql.lit(0)))),
      );
    }),
);

/** The seats of the agents that have something unfinished in a room. */
export function readBusySeats(session: Session, roomId: string): Promise<ParticipantRow[]> {
  return session.run(seatsWithWork, { roomId });
}

export async function examine(
  session: Session,
  now: number,
  room: RoomRow,
  seats: readonly ParticipantRow[],
  items: readonly InboxItemRow[],
): Promise<Examined[]> {
  if (seats.length === 0) return [];
  const online = await onlineAmong(
    session,
    seats.map(({ actor_id }) => ({ id: actor_id })),
  );
  const examined: Examined[] = [];
  for (const seat of seats) {
    const workload = await readWorkload(session, { agentId: seat.actor_id, roomId: room.id }, now);
    const situation = { now, room, seat, connected: online.has(seat.actor_id), workload, items };
    examined.push({ ...situation, ...(await diagnose(session, situation)) });
  }
  return examined;
}

const sendersByIds = prepare<{ ids: string[] }>()((db, { ids }, { oneOf }) =>
  db.selectFrom("messages").select(["id", "sender_id"]).where(oneOf("id", ids)),
);

/** Sender ids by message id. */
export async function readSenders(session: Session, ids: string[]): Promise<Map<string, string>> {
  const rows = ids.length > 0 ? await session.run(sendersByIds, { ids }) : [];
  return new Map(rows.map(({ id, sender_id }) => [id, sender_id]));
}
