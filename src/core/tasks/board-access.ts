import type { App } from "../app.js";
import type { Caller } from "../identity/caller.js";
import { requireOpen, type Visit, writeInRoom } from "../rooms/room-writes.js";
import { requireSeat, type Seat } from "../rooms/seat.js";

/** Any participant may write, even a stopped agent, which may need to say where it left off. */
export function writeOnBoard<Result>(
  app: App,
  caller: Caller,
  roomId: string,
  action: (visit: Visit) => Promise<Result>,
): Promise<Result> {
  return writeInRoom(app, caller, { roomId }, (visit) => {
    requireOpen(visit.room);
    return action(visit);
  });
}

/** Tasks change in place, so the seat is checked again afterwards: a read that races a removal loses. */
export async function readFromBoard<Result>(
  app: App,
  caller: Caller,
  roomId: string,
  read: (seat: Seat) => Promise<Result>,
): Promise<Result> {
  const result = await read(await requireSeat(app.reader, caller.id, roomId));
  await requireSeat(app.reader, caller.id, roomId);
  return result;
}
