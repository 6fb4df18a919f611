import { dirname } from "node:path";
import Database from "better-sqlite3";
import {
  type Engine,
  type EventListener,
  type Isolation,
  type NodeOptions,
  StoreUnavailableError,
  type Writer,
} from "../engine.js";
import { lockFolder } from "./folder-lock.js";
import { createPrivately } from "./private-file.js";
import { RelayReader, relayToServer } from "./relay.js";
import { SqliteSession, sqliteDialect } from "./sqlite-session.js";

function isStoreFailure(error: unknown): boolean {
  return (
    error instanceof Database.SqliteError && /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/.test(error.code)
  );
}

function openForWriting(path: string): Database.Database {
  const writing = new Database(createPrivately(path));
  try {
    writing.pragma("journal_mode = WAL");
  } catch (error) {
    writing.close();
    throw new Error(`Could not open ${path}: ${(error as Error).message}`);
  }
  // In WAL mode, anything less can lose the last commits when the power fails.
  writing.pragma("synchronous = FULL");
  writing.pragma("wal_autocheckpoint = 8000");
  writing.pragma("journal_size_limit = 67108864");
  writing.pragma("temp_store = MEMORY");
  return writing;
}

export function openSqlite(path: string, onEvents: EventListener, node?: NodeOptions): Engine {
  const unlock = node && lockFolder(dirname(path));
  let writing: Database.Database;
  try {
    writing = openForWriting(path);
  } catch (error) {
    unlock?.();
    throw error;
  }
  const reading = new Database(path, { readonly: true });
  let relay: RelayReader | undefined;
  const writer = new SqliteSession(writing);

  return {
    dialect: sqliteDialect,
    reader: new SqliteSession(reading),

    async transact(_isolation: Isolation, work: (writer: Writer) => Promise<unknown[]>): Promise<void> {
      let events: unknown[];
      try {
        writing.exec("begin immediate");
        relay?.catchUp();
        events = await work(writer);
        if (!node && events.length > 0) relayToServer(writing, events);
        writing.exec("commit");
      } catch (error) {
        if (writing.inTransaction) writing.exec("rollback");
        throw isStoreFailure(error) ? new StoreUnavailableError(error) : error;
      }
      onEvents(events);
    },

    async join(): Promise<void> {
      if (node) relay = new RelayReader(reading, onEvents);
    },

    async check(): Promise<void> {
      try {
        relay?.catchUp();
      } catch (error) {
        throw new StoreUnavailableError(error);
      }
    },

    async close(): Promise<void> {
      relay?.stop();
      reading.close();
      writing.close();
      unlock?.();
    },
  };
}
