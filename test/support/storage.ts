import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { inject, onTestFinished } from "vitest";

export const onPostgres = process.env.TEST_STORE !== "sqlite";

export async function queryPostgres(url, text, values?) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "bandstand-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function temporaryDatabase() {
  const server = inject("postgresUrl");
  const name = `test_${randomBytes(8).toString("hex")}`;
  await queryPostgres(server, `create database ${name} strategy file_copy`);
  onTestFinished(() => queryPostgres(server, `drop database ${name} with (force)`));
  return Object.assign(new URL(server), { pathname: name }).href;
}

/** An empty store of the kind under test, removed when the test ends. */
export async function temporaryStorage() {
  return {
    dataDir: join(temporaryFolder(), "data"),
    databaseUrl: onPostgres ? await temporaryDatabase() : undefined,
  };
}

export const storageFlags = ({ dataDir, databaseUrl }) => [
  "--data",
  dataDir,
  ...(databaseUrl ? ["--database-url", databaseUrl] : []),
];
