import { sql } from "kysely";
import type { Engine, Session, Writer } from "./engine.js";
import { versions } from "./migrations/index.js";

export const STORE_VERSION = versions.length;

export function requireReadable(version: number): void {
  if (version <= STORE_VERSION) return;
  throw new Error(
    `This store has format version ${version}, and this release reads up to ${STORE_VERSION}. ` +
      "Upgrade Bandstand. The store was not changed.",
  );
}

const versionTable = {
  sqlite: sql`select 1 from sqlite_schema where name = 'store_version'`,
  postgres: sql`select 1 from pg_tables where schemaname = current_schema() and tablename = 'store_version'`,
};

/** 0 for an empty store. Refuses one that is too new. */
export async function storedVersion({ db, dialect }: Session): Promise<number> {
  if ((await versionTable[dialect.name].execute(db)).rows.length === 0) return 0;
  const { rows } = await sql<{ version: number }>`select max(version) as version from store_version`.execute(
    db,
  );
  const version = rows[0]?.version ?? 0;
  requireReadable(version);
  return version;
}

export async function applyMigrations(writer: Writer): Promise<void> {
  const { columnTypes, name } = writer.dialect;
  await writer.execute("create table if not exists store_version (version integer not null primary key)");
  const stored = await storedVersion(writer);
  for (const [index, migrations] of versions.entries()) {
    if (index < stored) continue;
    for (const statement of migrations.flatMap((migration) => migration(columnTypes, name))) {
      await writer.execute(statement);
    }
    await sql`insert into store_version (version) values (${index + 1})`.execute(writer.db);
  }
}

/** Brings the store up to date in one exclusive transaction, so processes that start together migrate once. */
export async function migrate(engine: Engine): Promise<void> {
  // Nearly every start finds nothing to do, and should not hold up the nodes that are running.
  if ((await storedVersion(engine.reader)) === STORE_VERSION) return;
  await engine.transact("exclusive", async (writer) => {
    await applyMigrations(writer);
    return [];
  });
}
