import type { Migration } from "../migration.js";

export const unread: Migration = ({ text, int }) => [
  `create table read_markers (
    room_id ${text} not null,
    actor_id ${text} not null references actors (id) on delete cascade,
    seq ${int} not null,
    primary key (room_id, actor_id)
  )`,
];
