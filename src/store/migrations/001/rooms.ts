import type { Migration } from "../migration.js";

// Messages and deliveries have no foreign keys: each would add a lookup to every send, and a
// cascade over a large room would stall the writer. Their owners delete them in chunks.
export const rooms: Migration = ({ text, int }) => [
  `create table rooms (
    id ${text} not null primary key,
    title ${text},
    titled_from ${text},
    task_id ${text},
    status ${text} not null,
    seq ${int} not null,
    tallied_seq ${int} not null default 0,
    roster_version ${text} not null,
    settings ${text} not null,
    guard ${text} not null,
    review_at ${int},
    last_message_at ${int},
    deleted_at ${int},
    inserted_at ${int} not null,
    updated_at ${int} not null
  )`,

  "create index rooms_deleted on rooms (deleted_at) where deleted_at is not null",

  `create table participants (
    id ${text} not null primary key,
    room_id ${text} not null references rooms (id),
    actor_id ${text} not null references actors (id),
    role ${text} not null,
    status ${text} not null,
    added_by ${text} not null,
    stopped_at ${int},
    inserted_at ${int} not null,
    updated_at ${int} not null,
    unique (room_id, actor_id)
  )`,
  "create index participants_by_actor on participants (actor_id, room_id)",

  // Content comes last, so that reading the other columns never walks its overflow pages.
  `create table messages (
    id ${text} not null primary key,
    room_id ${text} not null,
    seq ${int} not null,
    type ${text} not null,
    sender_id ${text} not null,
    sender_type ${text} not null,
    thread_id ${text},
    edited_at ${int},
    pinned_at ${int},
    attachments ${text},
    metadata ${text} not null,
    content ${text} not null
  )`,
  "create index messages_in_room on messages (room_id, seq, type)",
  "create index messages_of_agent on messages (sender_id, room_id, seq, type) where sender_type = 'Agent'",
  "create index messages_pinned on messages (room_id, seq) where pinned_at is not null",

  `create table deliveries (
    message_id ${text} not null,
    agent_id ${text} not null,
    room_id ${text} not null,
    seq ${int} not null,
    status ${text} not null,
    due_at ${int},
    withheld ${text},
    offers ${int} not null,
    spins ${int} not null,
    spin_started_at ${int} not null,
    attempt_count ${int} not null,
    attempts ${text} not null,
    delivered_at ${int},
    changed_at ${int} not null,
    primary key (message_id, agent_id)
  )`,
  "create index deliveries_finished on deliveries (agent_id, room_id, seq) where status = 'processed'",
  // The others hold unfinished work only, so they stay small however long the history is.
  `create index deliveries_set_aside on deliveries (agent_id, room_id, seq)
    where status <> 'processed' and coalesce(due_at, 1) <> 0`,
  "create index deliveries_due_in_room on deliveries (agent_id, room_id, due_at, seq) where due_at is not null",
  "create index deliveries_due on deliveries (agent_id, due_at, seq) where due_at is not null",
  `create index deliveries_attempted on deliveries (agent_id, status, due_at)
    where status = 'processing' or status = 'failed'`,

  `create table log_tallies (
    room_id ${text} not null,
    level ${int} not null,
    series ${text} not null,
    first_seq ${int} not null,
    last_seq ${int} not null,
    count ${int} not null,
    primary key (room_id, level, series, first_seq)
  )`,

  `create table imported_actors (
    room_id ${text} not null,
    actor_id ${text} not null references actors (id) on delete cascade,
    source_id ${text},
    primary key (room_id, actor_id)
  )`,
  "create index imported_actors_by_actor on imported_actors (actor_id)",

  `create table idempotency_keys (
    id ${text} not null primary key,
    fingerprint ${text} not null,
    reply ${text} not null,
    expires_at ${int} not null
  )`,
  "create index idempotency_keys_by_expiry on idempotency_keys (expires_at)",

  `create table files (
    id ${text} not null primary key,
    room_id ${text} not null,
    uploader_id ${text} not null,
    name ${text} not null,
    bytes ${int} not null,
    sha256 ${text} not null,
    content_type ${text} not null,
    has_thumb ${int} not null,
    expires_at ${int},
    inserted_at ${int} not null
  )`,
  "create index files_in_room on files (room_id)",

  `create table attachments (
    message_id ${text} not null,
    file_id ${text} not null,
    primary key (message_id, file_id)
  )`,
  "create index attachments_by_file on attachments (file_id)",
];
