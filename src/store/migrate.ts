import { sql } from "kysely";
import type { Engine } from "./engine.js";
import { versions } from "./migrations/index.js";

export const STORE_VERSION = versions.length;

/** Brings the store up to date in one exclusive transaction, so processes that start together migrate once. */
export async function migrate(engine: Engine): Promise<void> {
  const { columnTypes, name } = engine.dialect;
  await engine.transact("exclusive", async (writer) => {
    await writer.execute("create table if not exists store_version (version integer not null primary key)");
    const { rows } = await sql<{ version: number | null }>`
      select max(version) as version from store_version`.execute(writer.db);
    const stored = rows[0]?.version ?? 0;
    if (stored > STORE_VERSION) {
      throw new Error(
        `This store has format version ${stored}, and this release reads up to ${STORE_VERSION}. ` +
          "Upgrade Bandstand. The store was not changed.",
      );
    }
    for (const [index, migrations] of versions.entries()) {
      if (index < stored) continue;
      for (const statement of migrations.flatMap((migration) => migration(columnTypes, name))) {
        await writer.execute(statement);
      }
      await sql`insert into store_version (version) values (${index + 1})`.execute(writer.db);
    }
    return [];
  });
}
