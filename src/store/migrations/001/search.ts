import type { Migration } from "../migration.js";

// Everything here is derived from the messages, and is rebuilt when these tables are empty.
export const search: Migration = ({ text, int }, dialect) => [
  `create table search_progress (
    room_id ${text} not null primary key,
    indexed_seq ${int} not null
  )`,
  ...(dialect === "sqlite"
    ? [
        "create table search_entries (id integer primary key, room_id text not null)",
        `create virtual table search_words using fts5 (
          words, content = '', contentless_delete = 1, detail = none, tokenize = ascii
        )`,
        // Merging eight segments at a time, not four, rewrites each word fewer times.
        "insert into search_words (search_words, rank) values ('automerge', 8), ('crisismerge', 32)",
      ]
    : [
        `create table search_entries (
          room_id ${text} not null,
          seq ${int} not null,
          words text[] collate "C" not null,
          primary key (room_id, seq)
        )`,
        "create index search_words on search_entries using gin (words) with (gin_pending_list_limit = 16384)",
        `create table search_shelves (
          id bigint generated always as identity primary key,
          entries ${int} not null,
          first_seq ${int} not null,
          last_seq ${int} not null
        )`,
      ]),
];
