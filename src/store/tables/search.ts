/** A room's rows up to `indexed_seq` are in the search index. */
export interface SearchProgressRow {
  room_id: string;
  indexed_seq: number;
}

/** The index's own tables differ between the stores. See `core/search/word-index.ts`. */
export interface SearchTables {
  search_progress: SearchProgressRow;
}
