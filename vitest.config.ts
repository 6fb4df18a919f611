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
 * A name such as `*.sqlite.test.ts` runs in that project alone, and test/browser on SQLite alone.
 */
function project(name: string, others: string[], more = {}) {
  const exclude = others.map((other) => `**/*.${other}.test.ts`);
  if (name !== "sqlite" || !chromiumPath) exclude.push("test/browser/**");
  return {
    test: { name, include: ["test/**/*.test.ts"], exclude, env: { TEST_STORE: name }, ...patience, ...more },
  };
}

export default defineConfig({
  test: {
    projects: [
      project("sqlite", ["postgres"]),
      ...(withPostgres
        ? [
            project("postgres", ["sqlite"], onPostgres),
            project("cluster", ["sqlite", "postgres"], onPostgres),
          ]
        : []),
    ],
  },
});
