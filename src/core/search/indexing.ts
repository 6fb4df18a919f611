/**
 * A send does nothing for search. Each room has a mark, behind which its rows are indexed; a chunk of entries
 * and the new mark are saved in one transaction, so a crash or a second node can neither skip nor repeat a row.
 */
import { setTimeout as delay } from "node:timers/promises";
import { type Expression, type SqlBool, sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { MessageRow } from "../../store/tables/rooms.js";
import type { Outcome } from "../../store/write-queue.js";
import { type App, perApp, type Tx } from "../app.js";
import { inTurn } from "../long-work.js";
import { type Chunk, firstChunk, rowsIn, type Size } from "../messages/chunks.js";
import { isKept } from "../rooms/follow-rooms.js";
import { entryOf, SEARCHED_COLUMNS } from "./entries.js";
import { postgresIndex } from "./postgres-index.js";
import { sqliteIndex } from "./sqlite-index.js";
import type { Entry, WordIndex } from "./word-index.js";

/** What one commit indexes, so that the sends beside it wait for a few milliseconds at most. */
const CHUNK: Size = { rows: 500, bytes: 192 * 1024 };
const ROOMS_PER_CHUNK = 16;
const CHUNKS_PER_TIDY = 8;
const OTHER_NODE_WAIT_MS = 10;

export function wordIndexOf({ dialect }: Session): WordIndex {
  return dialect.name === "sqlite" ? sqliteIndex : postgresIndex;
}

type Rooms = { ids: string[]; now: number };

const mark = sql<number>`coalesce((select indexed_seq from search_progress where room_id = rooms.id), 0)`;

function selectProgress(db: Session["db"], areAsked: Expression<SqlBool>, now: Expression<number>) {
  return db
    .selectFrom("rooms")
    .select(["id as roomId", mark.as("after"), "seq as last"])
    .where(areAsked)
    .where(isKept(now));
}

const progress = prepare<Rooms>()((db, { ids, now }, { oneOf }) => selectProgress(db, oneOf("id", ids), now));
const unindexed = prepare<Rooms>()((db, { ids, now }, { oneOf }) =>
  selectProgress(db, oneOf("id", ids), now).where("seq", ">", mark),
);

const searchedRows = prepare<Chunk>()((db, chunk) =>
  rowsIn(db, chunk).select(SEARCHED_COLUMNS).where("type", "<>", "participant"),
);

function backlogsOf(app: App, session: Session, ids: string[]): Promise<Chunk[]> {
  return session.run(unindexed, { ids, now: app.clock.now() });
}

async function indexChunk(app: App, tx: Tx, roomIds: string[]): Promise<boolean> {
  const index = wordIndexOf(tx);
  const claimed = await index.claim(tx, roomIds);
  const left = { ...CHUNK };
  const entries: Entry[] = [];
  const marks = [];
  const filed = await backlogsOf(app, tx.behind, claimed);
  for (const backlog of filed.length > 0 ? filed : await backlogsOf(app, tx, claimed)) {
    if (left.rows <= 0 || left.bytes <= 0) break;
    const chunk = await firstChunk(tx.behind, backlog, left);
    const rows = await tx.behind.run(searchedRows, chunk);
    entries.push(...rows.map((row) => entryOf(chunk.roomId, row)));
    marks.push({ room_id: chunk.roomId, indexed_seq: chunk.last });
    left.rows -= chunk.rows;
    left.bytes -= chunk.bytes;
  }
  if (entries.length > 0) await index.add(tx, entries);
  await tx.saveMany(
    { table: "search_progress", onConflict: { key: ["room_id"], update: ["indexed_seq"] } },
    marks,
  );
  return marks.length > 0;
}

// A batch, so that other nodes go on writing meanwhile. Edits and deletions run alone, and so never beside it.
const chunkRunner = perApp((app) => async (tx: Tx, requests: string[][]): Promise<Outcome[]> => {
  const value = await indexChunk(app, tx, [...new Set(requests.flat())]);
  return requests.map(() => ({ ok: true, value }));
});

/**
 * Indexes what these rooms hold now. Resolves to false if `stopping` came first. Searches do not wait for a turn
 * among other long work, and those that come together share a commit.
 */
export async function indexRooms(
  app: App,
  roomIds: string[],
  stopping?: AbortSignal,
  { forSearch = false } = {},
): Promise<boolean> {
  const waiting = await backlogsOf(app, app.reader, roomIds);
  const goals = new Map(waiting.map(({ roomId, last }) => [roomId, last]));
  for (let chunks = 1; waiting.length > 0; chunks++) {
    if (stopping?.aborted) return false;
    const ids = waiting.splice(0, ROOMS_PER_CHUNK).map(({ roomId }) => roomId);
    const commitChunk = (): Promise<boolean> => app.queue.batch(chunkRunner(app), ids);
    const madeProgress = await (forSearch ? commitChunk() : inTurn(app, commitChunk));
    if (!madeProgress) await delay(OTHER_NODE_WAIT_MS);
    const reached = await app.reader.behind.run(progress, { ids, now: app.clock.now() });
    waiting.unshift(...reached.filter(({ roomId, after }) => after < (goals.get(roomId) as number)));
    if (waiting.length === 0 || chunks % CHUNKS_PER_TIDY === 0)
      await wordIndexOf(app.reader).tidy(app.reader);
  }
  return true;
}

/** Call before deleting these messages. */
export function removeFromIndex(tx: Tx, messageIds: string[]): Promise<void> {
  return wordIndexOf(tx).remove(tx, messageIds);
}

/** Call after changing a message. */
export async function updateIndex(tx: Tx, row: MessageRow): Promise<void> {
  const marks = tx.db.selectFrom("search_progress").select("room_id").where("room_id", "=", row.room_id);
  if (!(await marks.where("indexed_seq", ">=", row.seq).executeTakeFirst())) return;
  await removeFromIndex(tx, [row.id]);
  await wordIndexOf(tx).add(tx, [entryOf(row.room_id, row)]);
}
