import { defineConfig } from "vitest/config";
import { postgresIsAvailable } from "./test/support/postgres.js";

const withPostgres = postgresIsAvailable();
if (!withPostgres) {
  if (process.env.CI) throw new Error("PostgreSQL is not installed, and CI must test on it.");
  console.log("PostgreSQL is not installed, so the tests run on SQLite only.");
}

const onPostgres = { globalSetup: "test/support/postgres-setup.ts" };
const patience = { testTimeout: 60_000, hookTimeout: 60_000 };

/**
 * `*.test.ts` runs on SQLite, on PostgreSQL, and on a cluster of two nodes.
 * A name such as `*.sqlite.test.ts` runs in that project alone.
 */
function project(name: string, others: string[], more = {}) {
  const exclude = others.map((other) => `**/*.${other}.test.ts`);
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
