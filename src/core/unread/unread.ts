import { setImmediate as nextTurn } from "node:timers/promises";
import { type Expression, sql } from "kysely";
import { UNREAD_CAP, type Unread } from "../../contract/unread.js";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { App } from "../app.js";
import { iso, isoFromMicros } from "../clock.js";
import { inGroups } from "../collections.js";
import { notFound } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import { LogReader, type Source } from "../messages/log-reader.js";
import { requireMessage } from "../messages/message-updates.js";
import { series } from "../messages/tallies.js";
import { batchInRoom } from "../rooms/room-writes.js";
import { roomIdsOf } from "../rooms/seat.js";

const ROOMS_AT_ONCE = 20;

type Text = string | Expression<string>;

/** Matches the stored metadata of text that mentions the person, as `appendText` writes it. */
const mentionPattern = (userId: string): string => `%{"id":"${userId}","kind":"mention"}%`;

function textIn(db: Session["db"], roomId: Text) {
  return db
    .selectFrom("messages")
    .select("messages.seq")
    .where("messages.room_id", "=", roomId)
    .where("type", "=", "text");
}

// What was said before a person joined is not news to them.
const readSeq = sql<number>`case when read_markers.seq > participants.inserted_at * 1000
  then read_markers.seq else participants.inserted_at * 1000 - 1 end`;

/** Counts only what no tally covers, which is a bounded number of rows and, for most rooms, all of them. */
const freshCounts = prepare<{ userId: string; roomIds: string[]; pattern: string }>()(
  (db, { userId, roomIds, pattern }, { oneOf }) => {
    const seats = db
      .selectFrom("participants")
      .innerJoin("rooms", "rooms.id", "participants.room_id")
      .leftJoin("read_markers", (join) =>
        join.onRef("read_markers.room_id", "=", "rooms.id").on("read_markers.actor_id", "=", userId),
      )
      .select(["rooms.id", "rooms.tallied_seq", "rooms.last_message_at", readSeq.as("read_seq")])
      .where("participants.actor_id", "=", userId)
      .where("participants.status", "<>", "blocked")
      .where(oneOf("participants.room_id", roomIds));
    const unread = textIn(db, sql.ref("seats.id"))
      .where(
        "messages.seq",
        ">",
        sql<number>`case when read_seq > tallied_seq then read_seq else tallied_seq end`,
      )
      .where("sender_id", "<>", userId)
      .limit(UNREAD_CAP);
    const countOf = (rows: typeof unread) => sql<number>`(select count(*) from ${rows} as counted)`;
    return db
      .selectFrom(seats.as("seats"))
      .selectAll()
      .select([
        countOf(unread).as("texts"),
        countOf(unread.where("metadata", "like", pattern)).as("mentions"),
      ]);
  },
);

async function talliedCounts(
  { reader }: App,
  userId: string,
  room: { id: string; read_seq: number; tallied_seq: number },
): Promise<{ texts: number; mentions: number }> {
  if (room.read_seq >= room.tallied_seq) return { texts: 0, mentions: 0 };
  const range = { first: room.read_seq + 1, last: room.tallied_seq };
  const count = (name: string, rows: unknown): Promise<number> =>
    new LogReader(reader, room.id, { series: [name], sources: [rows as Source] }).count(range);
  const text = textIn(reader.db, room.id);
  const [all, own, mentions] = await Promise.all([
    count(series.type("text"), text),
    count(series.textBy(userId), text.where("sender_id", "=", userId)),
    count(
      series.mentioning(userId),
      text.where("sender_id", "<>", userId).where("metadata", "like", mentionPattern(userId)),
    ),
  ]);
  return { texts: all - own, mentions };
}

/** Leaves out the rooms that the person is not in. */
export async function countUnread(app: App, userId: string, roomIds: string[]): Promise<Unread[]> {
  const entries: Unread[] = [];
  for (const [index, group] of inGroups(roomIds, ROOMS_AT_ONCE).entries()) {
    if (index > 0) await nextTurn();
    const rooms = await app.reader.run(freshCounts, {
      userId,
      roomIds: group,
      pattern: mentionPattern(userId),
    });
    for (const room of rooms) {
      const older = await talliedCounts(app, userId, room);
      entries.push({
        chat_room_id: room.id,
        unread_count: Math.min(room.texts + older.texts, UNREAD_CAP),
        mention_count: Math.min(room.mentions + older.mentions, UNREAD_CAP),
        read_at: isoFromMicros(room.read_seq),
        last_message_at: iso(room.last_message_at),
      });
    }
  }
  return entries;
}

export async function listUnread(app: App, userId: string): Promise<Unread[]> {
  return countUnread(app, userId, await roomIdsOf(app.reader, userId));
}

const advanceMarker = prepare<{ room_id: string; actor_id: string; seq: number }>()(
  (db, { room_id, actor_id, seq }) =>
    db
      .insertInto("read_markers")
      .values({ room_id, actor_id, seq })
      .onConflict((conflict) =>
        conflict
          .columns(["room_id", "actor_id"])
          .doUpdateSet({ seq: sql`excluded.seq` })
          .where(sql<boolean>`read_markers.seq < excluded.seq`),
      ),
);

export async function markRead(
  app: App,
  caller: Caller,
  roomId: string,
  messageId?: string,
): Promise<Unread> {
  // A person who watches a busy room does this all the time, so it must not take the whole workspace's lock.
  await batchInRoom(app, caller, { roomId, messageIds: messageId ? [messageId] : [] }, (visit) => {
    const { ledger, room } = visit;
    const { seq } = messageId ? requireMessage(visit, messageId).row : room.row;
    ledger.followUp(async () => {
      await ledger.tx.run(advanceMarker, { room_id: roomId, actor_id: caller.id, seq });
    });
    ledger.publish({ kind: "read", actorId: caller.id, roomId });
  });
  const [entry] = await countUnread(app, caller.id, [roomId]);
  if (!entry) throw notFound("Chat room");
  return entry;
}
