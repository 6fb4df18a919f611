import { join } from "node:path";
import Database from "better-sqlite3";
import { createPrivately } from "./private-file.js";

/**
 * Keeps other servers out of a data folder, and returns a function that lets them in again.
 * The operating system holds the lock, so it ends with the process, however that ends.
 */
export function lockFolder(dataDir: string): () => void {
  const lock = new Database(createPrivately(join(dataDir, "server.lock")), { timeout: 0 });
  try {
    lock.exec("pragma journal_mode = memory; begin exclusive");
  } catch (error) {
    lock.close();
    if (!(error instanceof Database.SqliteError && error.code === "SQLITE_BUSY")) throw error;
    throw new Error(
      `Another Bandstand server is running on ${dataDir}. Stop it first, or choose another folder with --data. ` +
        "Several servers can share a workspace only in PostgreSQL, with --database-url.",
    );
  }
  return () => lock.close();
}
