import type { Migration } from "../migration.js";

export const contacts: Migration = ({ text, int }) => [
  `create table contact_requests (
    id ${text} not null primary key,
    requester_id ${text} not null references actors (id) on delete cascade,
    recipient_id ${text} not null references actors (id) on delete cascade,
    status ${text} not null,
    message ${text},
    responded_at ${int},
    inserted_at ${int} not null
  )`,
  "create index contact_requests_sent on contact_requests (requester_id, status)",
  "create index contact_requests_received on contact_requests (recipient_id, status)",
  "create index contact_requests_by_age on contact_requests (status, inserted_at)",
  "create index actors_listed on actors (handle) where listed = 1",
];
