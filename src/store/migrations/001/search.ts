import { WORD_TABLES } from "../../tables/search.js";
import type { Migration } from "../migration.js";

// Everything here is derived from the messages, and is rebuilt when these tables are empty.
export const search: Migration = ({ text, int }, dialect) => [
  `create table search_progress (
    room_id ${text} not null primary key,
    indexed_seq ${int} not null
  )`,
  ...(dialect === "sqlite"
    ? [
        "create table search_entries (id integer primary key, room_id text not null, part integer not null)",
        ...WORD_TABLES.flatMap((table) => [
          `create virtual table ${table} using fts5 (
            words, content = '', contentless_delete = 1, detail = none, tokenize = ascii
          )`,
          // Each write asks for a little merging itself. Eight segments at a time rewrite each word fewer times.
          `insert into ${table} (${table}, rank) values ('automerge', 0), ('usermerge', 8), ('crisismerge', 64)`,
        ]),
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
