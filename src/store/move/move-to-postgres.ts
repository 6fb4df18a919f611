import Database from "better-sqlite3";
import { applyMigrations } from "../migrate.js";
import { connect, openStore, requireSqliteStore } from "../open-store.js";
import { lockFolder } from "../sqlite/folder-lock.js";
import { CHUNK, PostgresTarget } from "./postgres-target.js";
import { type Row, TableDigest } from "./table-digest.js";

/** Tables about running processes or the store itself, and the search index, which rebuilds itself. */
export const NOT_MOVED =
  /^(nodes|connections|relayed_events|staged_writes|store_version|search_.*|sqlite_.*)$/;

export interface Progress {
  table: string;
  copied: number;
  total: number;
}

type Report = (progress: Progress) => void;

async function moveTable(
  source: Database.Database,
  target: PostgresTarget,
  table: string,
  report: Report,
): Promise<number> {
  const total = source.prepare(`select count(*) from ${table}`).pluck().get() as number;
  const select = source.prepare<[], Row>(`select * from ${table}`);
  const digest = new TableDigest();
  let chunk: Row[] = [];
  let length = 0;
  for (const row of select.iterate()) {
    chunk.push(row);
    length += digest.add(row);
    if (chunk.length < CHUNK.rows && length < CHUNK.length && digest.rows < total) continue;
    await target.insert(table, chunk);
    report({ table, copied: digest.rows, total });
    chunk = [];
    length = 0;
  }
  const columns = select.columns().map(({ name }) => name);
  if (!digest.equals(await target.digest(table, columns, digest.largestRowLength))) {
    throw new Error(`The copy of ${table} differs from the original. Nothing was moved.`);
  }
  return total;
}

async function fill(source: Database.Database, target: PostgresTarget, report: Report): Promise<number> {
  // Counting a large table leaves the transaction idle, and no node is waiting for it.
  await target.writer.execute(
    "set local idle_in_transaction_session_timeout = 0; set local enable_seqscan = on",
  );
  for (const table of await target.tables()) {
    if (!NOT_MOVED.test(table) && (await target.hasRows(table))) {
      throw new Error(`The target database holds data, in the table ${table}. Give an empty database.`);
    }
  }
  await applyMigrations(target.writer);
  const names = source.prepare<[], string>("select name from sqlite_schema where type = 'table'").pluck();
  const tables = names.all().filter((table) => !NOT_MOVED.test(table));
  let rows = 0;
  await target.unchecked(tables, async () => {
    for (const table of tables) rows += await moveTable(source, target, table, report);
  });
  return rows;
}

function ignoreEvents(): void {}

/** Migrates the source, and files what a server left staged, which any exclusive transaction does or fails. */
async function bringUpToDate(dataDir: string): Promise<void> {
  const store = await openStore({ dataDir }, ignoreEvents);
  await store.transact("exclusive", async () => []).finally(() => store.close());
}

/**
 * Copies a SQLite workspace into an empty PostgreSQL database, and reads each table back to compare it.
 * It is one transaction, so a move that fails leaves the target as it was. Resolves to the number of rows.
 */
export async function moveToPostgres(dataDir: string, databaseUrl: string, report: Report): Promise<number> {
  const path = requireSqliteStore(dataDir);
  const cleanUps: (() => unknown)[] = [lockFolder(dataDir)];
  try {
    const engine = await connect({ dataDir, databaseUrl }, ignoreEvents);
    cleanUps.push(() => engine.close());
    await bringUpToDate(dataDir);
    const source = new Database(path);
    cleanUps.push(() => source.close());
    // Keeps commands from writing what the copy would miss.
    source.exec("begin immediate");
    let rows = 0;
    await engine.transact("exclusive", async (writer) => {
      rows = await fill(source, new PostgresTarget(writer), report);
      return [];
    });
    return rows;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
