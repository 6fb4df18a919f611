import type { Migration } from "../migration.js";

export const supervision: Migration = ({ text, int }) => [
  `create table inbox_items (
    id ${text} not null primary key,
    room_id ${text} not null,
    kind ${text} not null,
    subject ${text} not null,
    agent_id ${text},
    message_id ${text},
    cause ${text},
    readers ${text} not null,
    details ${text} not null,
    since ${int} not null,
    inserted_at ${int} not null,
    unique (room_id, kind, subject)
  )`,
  "create index inbox_stalls on inbox_items (agent_id) where cause is not null",

  `create table inbox_entries (
    user_id ${text} not null,
    item_id ${text} not null,
    room_id ${text} not null,
    dismissed ${int} not null,
    primary key (item_id, user_id)
  )`,
  "create index inbox_entries_of_user on inbox_entries (user_id, dismissed, item_id)",

  `create table token_usage (
    room_id ${text} not null,
    agent_id ${text} not null,
    input_tokens ${int} not null,
    output_tokens ${int} not null,
    cache_read_tokens ${int} not null,
    cache_write_tokens ${int} not null,
    primary key (room_id, agent_id)
  )`,
  "create index token_usage_of_agent on token_usage (agent_id)",

  `create table webhook_posts (
    id ${text} not null primary key,
    body ${text} not null,
    attempts ${int} not null,
    due_at ${int} not null
  )`,
  "create index webhook_posts_due on webhook_posts (due_at)",

  "create index rooms_to_review on rooms (review_at) where review_at is not null",
  // A healthy delivery enters neither index.
  "create index deliveries_held on deliveries (room_id, agent_id, seq) where withheld = 'held'",
  "create index deliveries_failed on deliveries (agent_id, room_id, seq) where status = 'failed'",
];
