import { sql } from "kysely";
import type { Session, Writer } from "../../store/engine.js";
import type { Entry, Place, WordIndex, WordQuery } from "./word-index.js";
import { wordsOf } from "./words.js";

/**
 * A GIN index yields all of a word's matches at once, in no order. So each entry is also labelled with a
 * shelf of limited size, and a search takes the shelves newest first until the rest are too old to matter.
 */
const SHELF_ENTRIES = 16_000;
const SHELF_LABEL = "§shelf";
const SHELVES_AT_ONCE = 4;

/** The first key of the advisory locks that stand for a room's index. */
const INDEX_LOCKS = 0x73656172;

/** Finds room for these entries on a shelf that no other node is filling. */
async function shelve({ db }: Writer, entries: Entry[]): Promise<number> {
  const seqs = entries.map(({ seq }) => seq);
  const [count, first, last] = [seqs.length, Math.min(...seqs), Math.max(...seqs)];
  const { rows } = await sql<{ id: number }>`
    with open as (
      update search_shelves
      set entries = entries + ${count}, first_seq = least(first_seq, ${first}), last_seq = greatest(last_seq, ${last})
      where id = (select id from search_shelves where entries < ${SHELF_ENTRIES} order by id desc limit 1 for update skip locked)
      returning id
    ), opened as (
      insert into search_shelves (entries, first_seq, last_seq)
      select ${count}, ${first}, ${last} where not exists (select from open)
      returning id
    )
    select id from open union all select id from opened`.execute(db);
  return rows[0]?.id as number;
}

async function findOnShelves(
  { db }: Session,
  shelfIds: number[],
  { terms, choices }: WordQuery,
  last: number,
  limit: number,
): Promise<Place[]> {
  const labels = shelfIds.map((id) => SHELF_LABEL + id);
  // The sum keeps the planner from walking the primary key instead.
  const tests = [sql`seq + 0 <= ${last}`, ...choices.map((words) => sql`words && ${words}::text[]`)];
  const { rows } = await sql<Place>`
    select found.* from unnest(${labels}::text[]) as shelf, lateral (
      select room_id, seq from search_entries
      where words @> (${terms}::text[] || shelf) and ${sql.join(tests, sql` and `)}
      order by seq desc limit ${limit}
    ) as found`.execute(db);
  return rows;
}

export const postgresIndex: WordIndex = {
  async claim({ db }, roomIds) {
    const { rows } = await sql<{ id: string }>`
      select id from unnest(${roomIds}::text[]) as id
      where pg_try_advisory_xact_lock(${sql.lit(INDEX_LOCKS)}, hashtext(id))`.execute(db);
    return rows.map(({ id }) => id);
  },

  async add(tx, entries) {
    const shelf = SHELF_LABEL + (await shelve(tx, entries));
    const rows = entries.map(({ room_id, seq, text, labels }) => ({
      room_id,
      seq,
      words: [...wordsOf(text), labels, shelf].join(" "),
    }));
    await sql`
      insert into search_entries select room_id, seq, string_to_array(words, ' ')
      from json_to_recordset(${JSON.stringify(rows)}) as rows (room_id text, seq bigint, words text)`.execute(
      tx.db,
    );
  },

  async remove({ db, dialect }, messageIds) {
    // `offset 0` keeps each lookup on the primary key, however stale the planner's statistics are.
    await sql`
      delete from search_entries where ctid = any(array(
        select entry.ctid from messages, lateral (
          select ctid from search_entries where room_id = messages.room_id and seq = messages.seq offset 0
        ) as entry
        where ${dialect.oneOf("messages.id", messageIds)}
      ))`.execute(db);
  },

  // New entries wait in a list that every search reads, and that the writer would stop to sort when full.
  async tidy({ db }) {
    await sql`select gin_clean_pending_list('search_words')`.execute(db);
  },

  async find(session, query, last, limit) {
    const { rows: shelves } = await sql<{ id: number; last_seq: number }>`
      select id, last_seq from search_shelves where first_seq <= ${last} order by last_seq desc`.execute(
      session.db,
    );
    let found: Place[] = [];
    for (let count = 1; ; count = Math.min(2 * count, SHELVES_AT_ONCE)) {
      const oldestWanted = found[limit - 1]?.seq ?? 0;
      const ids = shelves
        .splice(0, count)
        .flatMap(({ id, last_seq }) => (last_seq >= oldestWanted ? id : []));
      if (ids.length === 0) return found;
      found.push(...(await findOnShelves(session, ids, query, last, limit)));
      found = found.sort((a, b) => b.seq - a.seq).slice(0, limit);
    }
  },
};
