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
import { storedVersion } from "../migrate.js";
import { lockFolder } from "./folder-lock.js";
import { createPrivately } from "./private-file.js";
import { RelayReader, relayToServer } from "./relay.js";
import { SqliteConnection } from "./sqlite-connection.js";
import { SqliteSession, sqliteDialect } from "./sqlite-session.js";
import { Staging } from "./staging.js";

function isStoreFailure(error: unknown): boolean {
  return (
    error instanceof Database.SqliteError && /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/.test(error.code)
  );
}

/** Only reads. A writing connection would change the journal of a store that must be left as it is. */
async function inspect(path: string): Promise<void> {
  const reading = new Database(path, { readonly: true });
  try {
    await storedVersion(new SqliteSession(new SqliteConnection(reading)));
  } catch (error) {
    throw error instanceof Database.SqliteError
      ? new Error(`Could not open ${path}: ${error.message}`)
      : error;
  } finally {
    reading.close();
  }
}

function openForWriting(path: string): Database.Database {
  const writing = new Database(path);
  writing.pragma("journal_mode = WAL");
  // In WAL mode, anything less can lose the last commits when the power fails.
  writing.pragma("synchronous = FULL");
  // On macOS a plain sync ends in the drive's cache. Other systems ignore this.
  writing.pragma("fullfsync = ON");
  writing.pragma("journal_size_limit = 67108864");
  writing.pragma("temp_store = MEMORY");
  return writing;
}

export async function openSqlite(path: string, onEvents: EventListener, node?: NodeOptions): Promise<Engine> {
  const unlock = node && lockFolder(dirname(path));
  let writing: Database.Database;
  try {
    await inspect(createPrivately(path));
    writing = openForWriting(path);
  } catch (error) {
    unlock?.();
    throw error;
  }
  const reading = new Database(path, { readonly: true });
  let relay: RelayReader | undefined;
  let heardEpoch: object | undefined;
  const staging = new Staging(new SqliteConnection(writing), { isServer: Boolean(node) });

  return {
    dialect: sqliteDialect,
    reader: staging.readerOn(new SqliteConnection(reading)),

    async transact(isolation: Isolation, work: (writer: Writer) => Promise<unknown[]>): Promise<void> {
      let events: unknown[];
      try {
        const writer = staging.begin(isolation);
        // Within an epoch, no command has written.
        if (!writer.epoch || writer.epoch !== heardEpoch) relay?.catchUp();
        heardEpoch = writer.epoch;
        events = await work(writer);
        if (!node && events.length > 0) relayToServer(writing, events);
        staging.commit();
      } catch (error) {
        staging.rollBack();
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
      staging.close();
      unlock?.();
    },
  };
}
