import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { STORE_VERSION } from "../../src/store/migrate.js";
import { sqlitePath } from "../../src/store/open-store.js";
import { bandstand, serve } from "../support/processes.js";
import {
  onPostgres,
  queryPostgres,
  storageFlags,
  temporaryFolder,
  temporaryStorage,
} from "../support/storage.js";
import { openWorkspace } from "./full-workspace.js";
import { dumpAsSql } from "./postgres-tools.js";

const UPGRADE = `insert into store_version values (${STORE_VERSION + 1})`;
const REASON = `This store has format version ${STORE_VERSION + 1}, and this release reads up to ${STORE_VERSION}.`;

async function expectRefused(storage, ...commands) {
  for (const command of commands) {
    const { code, stderr } = await bandstand([...command, ...storageFlags(storage)]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(REASON)]);
  }
}

const opening = [
  ["serve", "--port", "0"],
  ["user", "add", "bob"],
];

test.runIf(onPostgres)("a database of a newer release is refused untouched", async () => {
  const storage = await temporaryStorage();
  await (await openWorkspace(storage)).close();
  await queryPostgres(storage.databaseUrl, UPGRADE);
  const before = await dumpAsSql(storage.databaseUrl);

  await expectRefused(storage, ...opening);

  expect(await dumpAsSql(storage.databaseUrl)).toBe(before);
});

test.skipIf(onPostgres)(
  "a newer release's file is refused untouched, even with its journal, and can be backed up",
  async () => {
    const storage = await temporaryStorage();
    const store = sqlitePath(storage.dataDir);
    const server = await serve(storage);
    new Database(store).exec(UPGRADE).close();
    await server.stop("SIGKILL");
    const contents = () => [store, `${store}-wal`].map((path) => readFileSync(path, "base64"));
    const before = contents();
    const backup = join(temporaryFolder(), "backup.db");

    await expectRefused(storage, ...opening);
    expect((await bandstand(["backup", backup, ...storageFlags(storage)])).code).toBe(0);
    await expectRefused(storage, ["restore", backup, "--force"]);
    expect(contents()).toEqual(before);

    // A backup has no journal, and opening it for writing would give it one.
    const elsewhere = { dataDir: temporaryFolder() };
    copyFileSync(backup, sqlitePath(elsewhere.dataDir));
    await expectRefused(elsewhere, opening[0]);
    expect(readFileSync(sqlitePath(elsewhere.dataDir)).equals(readFileSync(backup))).toBe(true);
  },
);
