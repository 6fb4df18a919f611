import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { STORE_VERSION } from "../../src/store/migrate.js";
import { openStore, sqlitePath } from "../../src/store/open-store.js";
import { times } from "../support/seed.js";
import { temporaryStorage } from "../support/storage.js";
import { expectWhole } from "./full-workspace.js";
import { dumpAsSql } from "./postgres-tools.js";
import { loadFixture } from "./stored-versions.js";

async function schemaOnceOpened(storage) {
  await (await openStore(storage, () => {})).close();
  if (storage.databaseUrl) return dumpAsSql(storage.databaseUrl, "--schema-only");
  const database = new Database(sqlitePath(storage.dataDir), { readonly: true });
  const statements = database.prepare("select sql from sqlite_schema order by name").pluck().all();
  database.close();
  return statements;
}

test.each(times(STORE_VERSION, (index) => index + 1))(
  "a workspace stored in format version %i opens whole, with the schema of a new one",
  async (version) => {
    const storage = await temporaryStorage();
    const record = await loadFixture(version, storage);

    expect(
      await schemaOnceOpened(storage),
      "A migration changed. If it is unreleased, run npm run fixtures; if not, add a version",
    ).toEqual(await schemaOnceOpened(await temporaryStorage()));
    await expectWhole(storage, record);
  },
);
