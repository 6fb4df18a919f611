import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { sqlitePath } from "../../src/store/open-store.js";
import { backUp } from "../../src/store/sqlite/backup.js";
import { bandstand, serve } from "../support/processes.js";
import { queryPostgres, temporaryStorage } from "../support/storage.js";
import { roomWithAgent } from "../support/workspace.js";
import { countRows, expectWhole, openWorkspace, writeFullWorkspace } from "./full-workspace.js";
import { dumpAsSql } from "./postgres-tools.js";

const migrate = ({ dataDir, databaseUrl }) => bandstand(["migrate", "--data", dataDir, "--to", databaseUrl]);
const tablesIn = (url) => queryPostgres(url, "select tablename from pg_tables where schemaname = 'public'");

async function addUserTo(storage, handle) {
  const server = await openWorkspace(storage);
  await server.addUser(handle);
  await server.close();
}

test("a workspace with rows in every table moves whole, with progress, and its source stays as it was", async () => {
  const target = await temporaryStorage();
  const source = { dataDir: target.dataDir };
  const record = await writeFullWorkspace(source);
  const before = readFileSync(sqlitePath(source.dataDir));

  const { code, stdout, stderr } = await migrate(target);

  expect(code, stderr).toBe(0);
  expect(stdout).toContain("Every table was read back, and matches.");
  for (const [table, rows] of Object.entries(record.rows)) {
    expect(stderr).toContain(`${table}: ${rows} of ${rows} rows`);
  }
  expect(await countRows(target)).toEqual(record.rows);
  expect(readFileSync(sqlitePath(source.dataDir)).equals(before)).toBe(true);
  const fresh = await temporaryStorage();
  await addUserTo(fresh, "alice");
  expect(await dumpAsSql(target.databaseUrl, "--schema-only"), "with every constraint").toBe(
    await dumpAsSql(fresh.databaseUrl, "--schema-only"),
  );
  await expectWhole(target, record);
});

test("messages that a server had only staged move too", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent({ databaseUrl: undefined, nodes: 1 });
  const id = await alice.say(room, "The last before the crash", bot);
  const target = await temporaryStorage();
  backUp(workspace.storage.dataDir, sqlitePath(target.dataDir), false);

  const { code, stderr } = await migrate(target);

  expect(code, stderr).toBe(0);
  expect(await queryPostgres(target.databaseUrl, "select message_id from deliveries")).toEqual([
    { message_id: id },
  ]);
});

test.each([
  ["a workspace", (storage) => addUserTo(storage, "bob")],
  ["another program's table", ({ databaseUrl }) => queryPostgres(databaseUrl, "select 1 as id into orders")],
])("a target that holds %s is refused untouched", async (_, occupy) => {
  const target = await temporaryStorage();
  await addUserTo({ dataDir: target.dataDir }, "alice");
  await occupy(target);
  const before = await dumpAsSql(target.databaseUrl);

  const { code, stderr } = await migrate(target);

  expect([code, stderr]).toEqual([1, expect.stringContaining("The target database holds data")]);
  expect(await dumpAsSql(target.databaseUrl)).toBe(before);
});

test("a source that is being served is refused, since its later writes would be left behind", async () => {
  const target = await temporaryStorage();
  await serve({ dataDir: target.dataDir });

  const { code, stderr } = await migrate(target);

  expect([code, stderr]).toEqual([1, expect.stringContaining("server is running")]);
  expect(await tablesIn(target.databaseUrl)).toEqual([]);
});

test("a copy that does not read back the same fails, and leaves the target empty", async () => {
  const target = await temporaryStorage();
  await addUserTo({ dataDir: target.dataDir }, "alice");
  const source = new Database(sqlitePath(target.dataDir));
  // SQLite lets a text column hold bytes, which PostgreSQL would turn into text.
  source.exec("update actors set name = x'41'").close();

  const { code, stderr } = await migrate(target);

  expect([code, stderr]).toEqual([1, expect.stringContaining("The copy of actors differs")]);
  expect(await tablesIn(target.databaseUrl)).toEqual([]);
});
