import type { Migration } from "../migration.js";

export const memories: Migration = ({ text, int }, dialect) => [
  // The long texts come last, so that filtering on the other columns never walks their overflow pages.
  `create table memories (
    id ${text} not null primary key,
    source_agent_id ${text} not null references actors (id),
    scope ${text} not null,
    subject_id ${text},
    chat_room_id ${text},
    status ${text} not null,
    system ${text} not null,
    type ${text} not null,
    segment ${text} not null,
    inserted_at ${int} not null,
    thought ${text} not null,
    metadata ${text} not null,
    content ${text} not null
  )`,
  "create index memories_by_source on memories (source_agent_id, scope, id)",
  "create index memories_by_scope on memories (scope, subject_id, id)",
  "create index memories_by_subject on memories (subject_id, id) where subject_id is not null",
  "create index memories_by_room on memories (chat_room_id, id) where chat_room_id is not null",

  `create table memory_words (
    word ${text} not null,
    memory_id ${text} not null references memories (id) on delete cascade,
    primary key (memory_id, word)
  )${dialect === "sqlite" ? " without rowid" : ""}`,
  "create index memory_words_by_word on memory_words (word, memory_id)",
];
