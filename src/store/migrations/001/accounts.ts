import type { Migration } from "../migration.js";

export const accounts: Migration = ({ text, int }) => [
  `create table workspace_facts (
    name ${text} not null primary key,
    value ${text} not null
  )`,

  `create table sign_in_links (
    id ${text} not null primary key,
    user_id ${text} not null unique references actors (id),
    issued_by ${text},
    expires_at ${int} not null
  )`,

  `create table sign_in_failures (
    id ${text} not null primary key,
    count ${int} not null,
    expires_at ${int} not null
  )`,
  "create index sign_in_failures_by_expiry on sign_in_failures (expires_at)",

  "create index credentials_by_expiry on credentials (expires_at) where expires_at is not null",
  "create index actors_disabled on actors (disabled_at) where disabled_at is not null",
];
