import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { ParticipantRow, RoomRow } from "../../store/tables/rooms.js";
import { notFound } from "../errors.js";

/** An actor's right to read a room. It vouches for rows up to `seq`; later ones may follow a removal. */
export interface Seat extends Pick<ParticipantRow, "role" | "stopped_at">, Pick<RoomRow, "seq" | "settings"> {
  room_id: string;
  execution_id: string;
}

const seatInRoom = prepare<{ actorId: string; roomId: string }>()((db, { actorId, roomId }) =>
  db
    .selectFrom("participants")
    .innerJoin("rooms", "rooms.id", "participants.room_id")
    .select([
      "room_id",
      "role",
      "stopped_at",
      "participants.id as execution_id",
      "rooms.seq",
      "rooms.settings",
    ])
    .where("room_id", "=", roomId)
    .where("actor_id", "=", actorId)
    .where("participants.status", "<>", "blocked"),
);

export async function findSeat(session: Session, actorId: string, roomId: string): Promise<Seat | undefined> {
  return (await session.run(seatInRoom, { actorId, roomId }))[0];
}

/** To an outsider, a room does not exist. */
export async function requireSeat(session: Session, actorId: string, roomId: string): Promise<Seat> {
  const seat = await findSeat(session, actorId, roomId);
  if (!seat) throw notFound("Chat room");
  return seat;
}

const seatedRooms = prepare<{ actorId: string }>()((db, { actorId }) =>
  db
    .selectFrom("participants")
    .select("room_id")
    .where("actor_id", "=", actorId)
    .where("status", "<>", "blocked"),
);

export async function roomIdsOf(session: Session, actorId: string): Promise<string[]> {
  return (await session.run(seatedRooms, { actorId })).map(({ room_id }) => room_id);
}
