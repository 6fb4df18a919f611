import { closeSync, openSync } from "node:fs";
import Database from "better-sqlite3";
import {
  type Engine,
  type EventListener,
  type Isolation,
  StoreUnavailableError,
  type Writer,
} from "../engine.js";
import { SqliteSession, sqliteDialect } from "./sqlite-session.js";

function isStoreFailure(error: unknown): boolean {
  return (
    error instanceof Database.SqliteError && /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/.test(error.code)
  );
}

export function openSqlite(path: string, onEvents: EventListener): Engine {
  // SQLite would create the file readable by all, and gives its journals the same mode.
  closeSync(openSync(path, "a", 0o600));
  const writing = new Database(path);
  writing.pragma("journal_mode = WAL");
  // In WAL mode, anything less can lose the last commits when the power fails.
  writing.pragma("synchronous = FULL");
  writing.pragma("wal_autocheckpoint = 8000");
  writing.pragma("journal_size_limit = 67108864");
  writing.pragma("temp_store = MEMORY");
  const reading = new Database(path, { readonly: true });
  const writer = new SqliteSession(writing);

  return {
    dialect: sqliteDialect,
    reader: new SqliteSession(reading),

    async transact(_isolation: Isolation, work: (writer: Writer) => Promise<unknown[]>): Promise<void> {
      let events: unknown[];
      try {
        writing.exec("begin immediate");
        events = await work(writer);
        writing.exec("commit");
      } catch (error) {
        if (writing.inTransaction) writing.exec("rollback");
        throw isStoreFailure(error) ? new StoreUnavailableError(error) : error;
      }
      onEvents(events);
    },

    async close(): Promise<void> {
      reading.close();
      writing.close();
    },
  };
}
