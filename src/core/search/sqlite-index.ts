import { randomInt } from "node:crypto";
import { sql } from "kysely";
import type { Writer } from "../../store/engine.js";
import { WORD_TABLES } from "../../store/tables/search.js";
import { groupBy } from "../collections.js";
import { conflict } from "../errors.js";
import type { Entry, Place, WordIndex, WordQuery } from "./word-index.js";
import { isPlainAscii, wordsOf } from "./words.js";

/**
 * An entry's id is its `seq` followed by a slot, which tells rooms with the same `seq` apart. FTS5 keeps each
 * word's entries in id order, so the newest matches come first without a sort.
 */
const SLOT_BITS = 11;
const SLOTS = 2 ** SLOT_BITS;
const shift = sql.lit(SLOT_BITS);

/** Any table will do for an entry. Neighbours share one, so that a commit seldom writes to two. */
const ENTRIES_PER_TURN = 1000;
let entriesAdded = randomInt(ENTRIES_PER_TURN * WORD_TABLES.length);

function partFor(entries: Entry[]): number {
  entriesAdded += entries.length;
  return Math.floor(entriesAdded / ENTRIES_PER_TURN) % WORD_TABLES.length;
}

/** The merging that keeps up with additions, and with deletions, in pages of 4 KB. */
const PAGES_PER_CHARACTER_ADDED = 1 / 3000;
const PAGES_PER_ENTRY_REMOVED = 1 / 5;

/** FTS5's automatic merging comes in bursts, which grow as deletions add levels to the index. */
async function merge({ db }: Writer, part: number, pages: number): Promise<void> {
  const table = sql.table(WORD_TABLES[part] as string);
  await sql`insert into ${table} (${table}, rank) values ('merge', cast(${Math.ceil(pages) + 2} as integer))`.execute(
    db,
  );
}

function slotsOf(seq: string) {
  const first = sql`(${sql.ref(seq)} << ${shift})`;
  return sql`search_entries.id between ${first} and ${first} + ${sql.lit(SLOTS - 1)}`;
}

async function firstFreeSlots(tx: Writer, seqs: number[]): Promise<Map<number, number>> {
  const { rows } = await sql<{ seq: number; slot: number }>`
    select value as seq, max(search_entries.id) - (value << ${shift}) + 1 as slot
    from json_each(${JSON.stringify(seqs)}) cross join search_entries on ${slotsOf("value")}
    group by value`.execute(tx.db);
  return new Map(rows.map(({ seq, slot }) => [seq, slot]));
}

function matchExpression({ terms, choices }: WordQuery): string {
  const quoted = (word: string): string => `"${word}"`;
  return [...terms.map(quoted), ...choices.map((words) => `(${words.map(quoted).join(" OR ")})`)].join(
    " AND ",
  );
}

export const sqliteIndex: WordIndex = {
  claim: async (_, roomIds) => roomIds,

  async add(tx, entries) {
    // FTS5 writes a new segment whenever an id is lower than the one before.
    entries.sort((a, b) => a.seq - b.seq);
    const freeSlots = await firstFreeSlots(
      tx,
      entries.map(({ seq }) => seq),
    );
    const part = partFor(entries);
    const rows = entries.map(({ room_id, seq, text, labels }) => {
      const slot = freeSlots.get(seq) ?? 0;
      if (slot === SLOTS) throw conflict(`${SLOTS} rooms already have a row of the same microsecond.`);
      freeSlots.set(seq, slot + 1);
      const id = (BigInt(seq) << BigInt(SLOT_BITS)) + BigInt(slot);
      // FTS5's own tokenizer splits such text just as `wordsOf` does, and faster.
      const words = isPlainAscii(text) ? text : wordsOf(text).join(" ");
      return { entry: { id, room_id, part }, words: { rowid: id, words: `${words} ${labels}` } };
    });
    await tx.saveMany({ table: "search_entries" as never }, rows.map(({ entry }) => entry) as never[]);
    await tx.saveMany({ table: WORD_TABLES[part] as never }, rows.map(({ words }) => words) as never[]);
    const characters = rows.reduce((sum, { words }) => sum + words.words.length, 0);
    await merge(tx, part, characters * PAGES_PER_CHARACTER_ADDED);
  },

  async remove(tx, messageIds) {
    const ids = sql`select search_entries.id from messages
      cross join search_entries on ${slotsOf("seq")} and search_entries.room_id = messages.room_id
      where ${tx.dialect.oneOf("messages.id", messageIds)}`;
    // An id can pass what a JavaScript number holds.
    const removed = await sql<{ id: string; part: number }>`
      delete from search_entries where id in (${ids}) returning cast(id as text) as id, part`.execute(tx.db);
    for (const [part, entries] of groupBy(removed.rows, (entry) => entry.part)) {
      const rowids = `[${entries.map(({ id }) => id).join()}]`;
      await sql`delete from ${sql.table(WORD_TABLES[part] as string)}
        where rowid in (select value from json_each(${rowids}))`.execute(tx.db);
      await merge(tx, part, entries.length * PAGES_PER_ENTRY_REMOVED);
    }
  },

  // Each write has done its share.
  async tidy() {},

  async find({ db }, query, last, limit) {
    const expression = matchExpression(query);
    const newestOfEach = WORD_TABLES.map(sql.table).map(
      (table) => sql`select * from (
        select rowid as id from ${table} where ${table} match ${expression} and rowid < (${last + 1} << ${shift})
        order by rowid desc limit ${limit}
      )`,
    );
    const { rows } = await sql<Place>`
      select room_id, id >> ${shift} as seq
      from (${sql.join(newestOfEach, sql` union all `)} order by id desc limit ${limit})
      cross join search_entries using (id) order by id desc`.execute(db);
    return rows;
  },
};
