import { setImmediate as nextTurn } from "node:timers/promises";
import type { CursorMetadata } from "../../contract/envelopes.js";
import type { SearchQuery, SearchResult } from "../../contract/routes/search.js";
import { prepare } from "../../store/prepared-query.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { SECOND } from "../clock.js";
import { byId, groupBy, inGroups } from "../collections.js";
import { notFound, unavailable } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import { agentMayRead } from "../messages/history.js";
import { presentRows } from "../messages/message-views.js";
import { loadMessages, type StoredMessage } from "../messages/stored-message.js";
import { cursorMetadata, type Page, pageSize, readCursor, type Sort } from "../pagination.js";
import { settingsOf } from "../rooms/room-settings.js";
import { titleOf } from "../rooms/room-views.js";
import { label, searchedText } from "./entries.js";
import { indexRooms, wordIndexOf } from "./indexing.js";
import type { Place, WordQuery } from "./word-index.js";
import { adjacencyTest, termsOf } from "./words.js";

const SORT: Sort = { keys: { seq: "number", room_id: "string" }, order: "desc" };
/** With more labels than this, opening them all costs more than looking through others' matches. */
const MOST_LABELS = 128;
const MOST_CANDIDATES_AT_ONCE = 4000;
const INDEXING_PATIENCE = 10 * SECOND;

/** A room that the caller is in. It vouches for rows up to `seq`; later ones may follow a removal. */
type OpenRoom = Pick<RoomRow, "id" | "seq" | "title" | "settings">;

const roomsOfActor = prepare<{ actorId: string }>()((db, { actorId }) =>
  db
    .selectFrom("participants")
    .innerJoin("rooms", "rooms.id", "participants.room_id")
    .select(["rooms.id", "seq", "title", "settings"])
    .where("actor_id", "=", actorId)
    .where("participants.status", "<>", "blocked"),
);

function labelChoices(caller: Caller, rooms: OpenRoom[]): string[][] {
  const labelsOf = (some: OpenRoom[]): string[] => some.map(({ id }) => label.room(id));
  const choices = [labelsOf(rooms)];
  if (caller.type === "Agent") {
    const open = rooms.filter((room) => settingsOf(room).open_transcript);
    choices.push([label.actor(caller.id), label.pinned, ...labelsOf(open)]);
  }
  return choices.filter((labels) => labels.length <= MOST_LABELS);
}

function newestFirst(a: Place, b: Place): number {
  return b.seq - a.seq || Number(b.room_id > a.room_id) - Number(b.room_id < a.room_id);
}

/** The index's matches after `start`, newest first, in ever larger helpings. */
async function* candidates(
  app: App,
  query: WordQuery,
  start: Place,
  wanted: number,
): AsyncGenerator<Place[]> {
  for (let [last, limit] = [start.seq, wanted + 2]; ; ) {
    const found = await wordIndexOf(app.reader).find(app.reader, query, last, limit);
    // The limit may have cut through rows of equal `seq`, so those wait for the next round.
    const cutAt = found[limit - 1]?.seq;
    yield found.filter((place) => place.seq !== cutAt && newestFirst(start, place) < 0).sort(newestFirst);
    if (cutAt === undefined) return;
    if (limit < MOST_CANDIDATES_AT_ONCE || cutAt === last) limit *= 4;
    last = cutAt;
    await nextTurn();
  }
}

async function messagesAt({ reader }: App, places: Place[]): Promise<StoredMessage[]> {
  const lookups = [...groupBy(places, (place) => place.room_id)].map(([roomId, inRoom]) =>
    reader.run(idsAt, { roomId, seqs: inRoom.map(({ seq }) => seq) }),
  );
  const rows = (await Promise.all(lookups)).flat().sort(newestFirst);
  return loadMessages(
    reader,
    rows.map(({ id }) => id),
  );
}

const idsAt = prepare<{ roomId: string; seqs: number[] }>()((db, { roomId, seqs }, { oneOf }) =>
  db
    .selectFrom("messages")
    .select(["id", "room_id", "seq"])
    .where("room_id", "=", roomId)
    .where(oneOf("seq", seqs)),
);

async function findMessages(
  app: App,
  caller: Caller,
  rooms: Map<string, OpenRoom>,
  { text, start, wanted }: { text: string; start: Place; wanted: number },
): Promise<StoredMessage[]> {
  const terms = termsOf(text);
  if (terms.length === 0 || rooms.size === 0) return [];
  const patience = AbortSignal.timeout(INDEXING_PATIENCE);
  if (!(await indexRooms(app, [...rooms.keys()], patience, { forSearch: true }))) {
    throw unavailable("The search index is still being built. Try again shortly.", "indexing");
  }
  const standsTogether = adjacencyTest(text);
  const isResult = (message: StoredMessage): boolean =>
    (caller.type === "User" ||
      agentMayRead(caller.id, rooms.get(message.row.room_id) as OpenRoom, message)) &&
    standsTogether(searchedText(message.row));

  const results: StoredMessage[] = [];
  const query = { terms, choices: labelChoices(caller, [...rooms.values()]) };
  for await (const places of candidates(app, query, start, wanted)) {
    const inReach = places.filter(({ room_id, seq }) => seq <= (rooms.get(room_id)?.seq ?? 0));
    for (const group of inGroups(inReach, Math.max(wanted, 20))) {
      results.push(...(await messagesAt(app, group)).filter(isResult));
      if (results.length >= wanted) return results;
      await nextTurn();
    }
  }
  return results;
}

export async function search(
  app: App,
  caller: Caller,
  query: SearchQuery,
): Promise<Page<SearchResult, CursorMetadata>> {
  const seated = await app.reader.run(roomsOfActor, { actorId: caller.id });
  const rooms = byId(seated.filter(({ id }) => id === (query.chat_id ?? id)));
  if (query.chat_id && rooms.size === 0) throw notFound("Chat room");
  const newest = seated.reduce((most, { seq }) => Math.max(most, seq), 0);
  const [seq, room_id] = (query.cursor ? readCursor(query.cursor, SORT) : [Infinity, ""]) as [number, string];
  const start = seq > newest ? { seq: newest + 1, room_id: "" } : { seq: Math.max(seq, 0), room_id };

  const limit = pageSize(query);
  const found = await findMessages(app, caller, rooms, { text: query.q ?? "", start, wanted: limit + 1 });
  const rows = await presentRows(app, app.reader, found.slice(0, limit));
  const last = found.length > limit ? found[limit - 1]?.row : undefined;
  return {
    data: rows.map((row) => ({ ...row, chat_room_title: titleOf(rooms.get(row.chat_room_id) as OpenRoom) })),
    metadata: cursorMetadata(SORT, limit, last && [last.seq, last.room_id]),
  };
}
