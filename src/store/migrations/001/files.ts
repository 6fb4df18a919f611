import type { Migration } from "../migration.js";

export const files: Migration = ({ text, int, bytes }) => [
  `create table file_chunks (
    file_id ${text} not null,
    position ${int} not null,
    data ${bytes} not null,
    primary key (file_id, position)
  )`,

  `create table file_reviews (
    file_id ${text} not null primary key,
    room_id ${text} not null,
    due_at ${int} not null
  )`,
  "create index file_reviews_by_time on file_reviews (due_at)",
  "create index file_reviews_in_room on file_reviews (room_id)",
];
