import type { Migration } from "../migration.js";

export const cluster: Migration = ({ text, int }, dialect) => [
  `create table nodes (
    id ${text} not null primary key,
    expires_at ${int} not null
  )`,
  ...(dialect === "sqlite"
    ? [
        `create table relayed_events (
          id integer primary key autoincrement,
          events text not null,
          inserted_at integer not null
        )`,
      ]
    : [
        // Each send rewrites its room's row. With space for that in the same page, no index is touched.
        "alter table rooms set (fillfactor = 20)",
      ]),
];
