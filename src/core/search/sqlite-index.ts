import { sql } from "kysely";
import type { Writer } from "../../store/engine.js";
import { conflict } from "../errors.js";
import type { Place, WordIndex, WordQuery } from "./word-index.js";
import { isPlainAscii, wordsOf } from "./words.js";

/**
 * An entry's id is its `seq` followed by a slot, which tells rooms with the same `seq` apart. FTS5 keeps each
 * word's entries in id order, so the newest matches come first without a sort.
 */
const SLOT_BITS = 11;
const SLOTS = 2 ** SLOT_BITS;
const shift = sql.lit(SLOT_BITS);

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
    const rows = entries.map(({ room_id, seq, text, labels }) => {
      const slot = freeSlots.get(seq) ?? 0;
      if (slot === SLOTS) throw conflict(`${SLOTS} rooms already have a row of the same microsecond.`);
      freeSlots.set(seq, slot + 1);
      const id = (BigInt(seq) << BigInt(SLOT_BITS)) + BigInt(slot);
      // FTS5's own tokenizer splits such text just as `wordsOf` does, and faster.
      const words = isPlainAscii(text) ? text : wordsOf(text).join(" ");
      return { entry: { id, room_id }, words: { rowid: id, words: `${words} ${labels}` } };
    });
    await tx.saveMany({ table: "search_entries" as never }, rows.map(({ entry }) => entry) as never[]);
    await tx.saveMany({ table: "search_words" as never }, rows.map(({ words }) => words) as never[]);
  },

  async remove(tx, messageIds) {
    const ids = sql`select search_entries.id from messages
      cross join search_entries on ${slotsOf("seq")} and search_entries.room_id = messages.room_id
      where ${tx.dialect.oneOf("messages.id", messageIds)}`;
    await sql`delete from search_words where rowid in (${ids})`.execute(tx.db);
    await sql`delete from search_entries where id in (${ids})`.execute(tx.db);
  },

  // FTS5 merges its segments a little with each write.
  async tidy() {},

  async find({ db }, query, last, limit) {
    const { rows } = await sql<Place>`
      select room_id, id >> ${shift} as seq from search_words cross join search_entries on id = search_words.rowid
      where search_words match ${matchExpression(query)} and search_words.rowid < (${last + 1} << ${shift})
      order by search_words.rowid desc limit ${limit}`.execute(db);
    return rows;
  },
};
