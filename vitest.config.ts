import { defineConfig } from "vitest/config";
import { chromiumPath } from "./test/support/find-chromium.js";
import { postgresIsAvailable } from "./test/support/postgres.js";

const withPostgres = postgresIsAvailable();
if (!withPostgres) {
  if (process.env.CI) throw new Error("PostgreSQL is not installed, and CI must test on it.");
  console.log("PostgreSQL is not installed, so the tests run on SQLite only.");
}

if (!chromiumPath) {
  if (process.env.CI) throw new Error("Chromium is not installed, and CI must run the browser tests.");
  console.log("Chromium is not installed, so the browser tests are skipped.");
}

const onPostgres = { globalSetup: "test/support/postgres-setup.ts" };
const patience = { testTimeout: 60_000, hookTimeout: 60_000 };

/**
 * `*.test.ts` runs on SQLite, on PostgreSQL, and on a cluster of two nodes.
 * A name such as `*.sqlite.test.ts` runs in that project alone.
 */
function project(name: string, others: string[], more = {}) {
  const exclude = ["test/browser/**", ...others.map((other) => `**/*.${other}.test.ts`)];
  // Loading the server again for each file would take longer than the tests do.
  const test = { name, include: ["test/**/*.test.ts"], exclude, isolate: false, env: { TEST_STORE: name } };
  // Some tests load the console's modules, which import by its `paths`.
  return { resolve: { tsconfigPaths: true }, test: { ...test, ...patience, ...more } };
}

const inBrowser = {
  name: "browser",
  include: ["test/browser/**/*.test.ts"],
  exclude: [],
  isolate: true,
};

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      project("sqlite", ["postgres"]),
      withPostgres && project("postgres", ["sqlite"], onPostgres),
      withPostgres && project("cluster", ["sqlite", "postgres"], onPostgres),
      chromiumPath && project("sqlite", [], inBrowser),
    ].filter(Boolean),
  },
});
