import type { Peer } from "../contract/identity.js";
import { limits } from "../contract/limits.js";
import { ApiError, notFound } from "../core/errors.js";
import { requireFile } from "../core/files/download.js";
import { listPeers } from "../core/identity/peers.js";
import { requireReadable } from "../core/messages/history.js";
import { loadMessages, type StoredMessage } from "../core/messages/stored-message.js";
import { findActorNamed, isId, listOf, pickRoom } from "../core/names.js";
import { titleOf } from "../core/rooms/room-views.js";
import { listRooms } from "../core/rooms/rooms.js";
import { findSeat } from "../core/rooms/seat.js";
import { clip } from "../core/text.js";
import type { FileRow } from "../store/tables/rooms.js";
import type { Context } from "./tool.js";

/** An id is passed on as it is: whatever uses it checks the caller's seat. */
export async function roomIdOf({ app, caller }: Context, given: string): Promise<string> {
  if (isId(given)) return given.toLowerCase();
  const room = pickRoom(given, (await listRooms(app, caller, { title: given })).data);
  if (room) return room.id;
  const latest = (await listRooms(app, caller, { sort_by: "updated_at" })).data;
  const titles = listOf(latest.map((each) => JSON.stringify(titleOf(each))));
  throw new ApiError(
    404,
    "not_found",
    `You are in no room called "${clip(given, 120)}". Your latest rooms: ${titles}.`,
  );
}

export async function peerNamed({ app, caller }: Context, given: string): Promise<Peer> {
  const peers: Peer[] = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const { data, metadata } = await listPeers(app, caller, { page, page_size: limits.page_size });
    peers.push(...data);
    pages = metadata.total_pages;
    await new Promise(setImmediate);
  }
  const peer = findActorNamed(given, peers);
  if (peer) return peer;
  const advice = "list_people shows them; anyone else must first accept a request from the contacts tool";
  throw new ApiError(404, "not_found", `"${clip(given, 120)}" is not among your peers: ${advice}.`);
}

/** A message or event by its id alone, if the caller may read it. */
export async function readableMessage({ app, caller }: Context, id: string): Promise<StoredMessage> {
  const [message] = await loadMessages(app.reader, [id]);
  const seat = message && (await findSeat(app.reader, caller.id, message.row.room_id));
  if (!message || !seat) throw notFound("Message");
  if (caller.type === "Agent") requireReadable(caller.id, seat, message);
  return message;
}

/** A file by its id alone. An outsider cannot tell it from one that does not exist. */
export async function readableFile({ app, caller }: Context, id: string): Promise<FileRow> {
  const file = await app.reader.db
    .selectFrom("files")
    .select("room_id")
    .where("id", "=", id)
    .executeTakeFirst();
  if (!file || !(await findSeat(app.reader, caller.id, file.room_id))) throw notFound("File");
  return requireFile(app, caller, file.room_id, id);
}
