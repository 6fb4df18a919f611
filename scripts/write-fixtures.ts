// Stores a workspace of the newest format version, on both stores, for later releases to open.
// Run it when that version's migration changes. A released version's fixtures are never written again.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { STORE_VERSION } from "../src/store/migrate.js";
import { saveFixture } from "../test/operations/stored-versions.js";
import { startPostgres } from "../test/support/postgres.js";

const postgres = await startPostgres();
const dataDir = mkdtempSync(join(tmpdir(), "bandstand-fixture-"));
try {
  for (const databaseUrl of [undefined, postgres.url]) {
    console.log(`Wrote ${await saveFixture(STORE_VERSION, { dataDir, databaseUrl })}`);
  }
} finally {
  postgres.remove();
  rmSync(dataDir, { recursive: true });
}
