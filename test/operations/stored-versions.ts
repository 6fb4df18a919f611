import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { sqlitePath } from "../../src/store/open-store.js";
import { queryPostgres } from "../support/storage.js";
import { writeFullWorkspace } from "./full-workspace.js";
import { dumpAsSql } from "./postgres-tools.js";

const FOLDER = fileURLToPath(new URL("../fixtures/stores", import.meta.url));

function filesOf(version, { databaseUrl }) {
  const stem = join(FOLDER, `${version}-${databaseUrl ? "postgres" : "sqlite"}`);
  return { store: `${stem}.${databaseUrl ? "sql" : "db"}.gz`, record: `${stem}.json` };
}

/** Fills the empty `storage`, and keeps it as this version's fixture. Resolves to the fixture's path. */
export async function saveFixture(version, storage) {
  const files = filesOf(version, storage);
  const record = await writeFullWorkspace(storage);
  const { dataDir, databaseUrl } = storage;
  const store = databaseUrl ? await dumpAsSql(databaseUrl) : readFileSync(sqlitePath(dataDir));
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(files.store, gzipSync(store, { level: 9 }));
  writeFileSync(files.record, `${JSON.stringify(record, null, 1)}\n`);
  return files.store;
}

/** Puts a fixture into the empty `storage` as it was stored, and resolves to its record. */
export async function loadFixture(version, storage) {
  const files = filesOf(version, storage);
  if (!existsSync(files.store)) throw new Error(`Version ${version} has no fixture. Run npm run fixtures.`);
  const store = gunzipSync(readFileSync(files.store));
  if (storage.databaseUrl) {
    await queryPostgres(storage.databaseUrl, store.toString());
  } else {
    mkdirSync(storage.dataDir);
    writeFileSync(sqlitePath(storage.dataDir), store);
  }
  return JSON.parse(readFileSync(files.record, "utf8"));
}
