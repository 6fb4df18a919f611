/** A room's rows up to `indexed_seq` are in the search index. */
export interface SearchProgressRow {
  room_id: string;
  indexed_seq: number;
}

/** The index's own tables differ between the stores. See `core/search/word-index.ts`. */
export interface SearchTables {
  search_progress: SearchProgressRow;
}

/**
 * On SQLite the words are spread over several FTS5 tables. A merge cannot pause within one word's entries,
 * and a common word has one for most rows, so a single table would hold up the writer as it grew.
 */
export const WORD_TABLES = Array.from({ length: 8 }, (_, part) => `search_words_${part}`);
