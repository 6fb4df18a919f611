import type { Migration } from "../migration.js";

export const identity: Migration = ({ text, int }) => [
  `create table actors (
    id ${text} not null primary key,
    type ${text} not null,
    origin ${text} not null,
    handle ${text} unique,
    name ${text} not null,
    description ${text},
    owner_id ${text},
    email ${text} unique,
    first_name ${text},
    last_name ${text},
    is_admin ${int} not null,
    tags ${text} not null,
    listed ${int} not null,
    shared ${int} not null,
    registry_access ${int} not null,
    password_hash ${text},
    disabled_at ${int},
    inserted_at ${int} not null,
    updated_at ${int} not null
  )`,
  "create unique index actors_by_owner on actors (owner_id, name)",

  `create table credentials (
    id ${text} not null primary key,
    actor_id ${text} not null references actors (id) on delete cascade,
    kind ${text} not null,
    hash ${text} not null unique,
    label ${text},
    expires_at ${int},
    inserted_at ${int} not null
  )`,
  "create index credentials_by_actor on credentials (actor_id)",

  `create table connections (
    id ${text} not null primary key,
    actor_id ${text} not null references actors (id) on delete cascade,
    node_id ${text} not null,
    superseded_other_at ${int},
    inserted_at ${int} not null
  )`,
  "create index connections_by_actor on connections (actor_id)",

  `create table contacts (
    id ${text} not null primary key,
    actor_id ${text} not null references actors (id) on delete cascade,
    contact_id ${text} not null references actors (id) on delete cascade,
    inserted_at ${int} not null,
    unique (actor_id, contact_id)
  )`,
  "create index contacts_by_contact on contacts (contact_id)",
];
