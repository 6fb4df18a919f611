import { sql } from "kysely";
import { expect, test } from "vitest";
import { openDirectly } from "../support/seed.js";
import { temporaryStorage } from "../support/storage.js";

// No test can cut the power, and better-sqlite3's own defaults would lose commits if it were.
test("SQLite's writer syncs each commit, on macOS through the drive's cache too", async () => {
  const settings = {};
  const engine = await openDirectly({ storage: await temporaryStorage() });
  await engine.transact("exclusive", async ({ db }) => {
    for (const name of ["journal_mode", "synchronous", "fullfsync"])
      Object.assign(settings, (await sql`pragma ${sql.raw(name)}`.execute(db)).rows[0]);
    return [];
  });
  const FULL = 2;
  expect(settings).toEqual({ journal_mode: "wal", synchronous: FULL, fullfsync: 1 });
});
