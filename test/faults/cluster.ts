import { randomBytes } from "node:crypto";
import pg from "pg";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startPostgres } from "../support/postgres.js";
import { serve } from "../support/processes.js";
import { queryPostgres, temporaryFolder } from "../support/storage.js";
import { eventually, startTraffic, via } from "./traffic.js";

/** For tests that wait for a lease to run out. */
export const SHORT_LEASE = ["--lease-seconds", "6"];

/** A PostgreSQL for this file alone, which its tests may crash. */
export function ownPostgres() {
  const postgres = {};
  beforeAll(async () => void Object.assign(postgres, await startPostgres()));
  afterAll(() => postgres.remove());
  return postgres;
}

export async function newDatabase(postgres) {
  const name = `test_${randomBytes(4).toString("hex")}`;
  await queryPostgres(postgres.url, `create database ${name}`);
  // The default that loses acknowledged commits in a crash. The nodes must not inherit it.
  await queryPostgres(postgres.url, `alter database ${name} set synchronous_commit = off`);
  return { name, databaseUrl: Object.assign(new URL(postgres.url), { pathname: name }).href };
}

export function startNodeOn(databaseUrl, flags = []) {
  const storage = { dataDir: temporaryFolder(), databaseUrl };
  return serve(storage, ["--rate-limit", "0", ...flags]);
}

/** Two node processes, started together on an empty database, with traffic flowing through both. */
export async function busyCluster(postgres, flags = []) {
  const { name, databaseUrl } = await newDatabase(postgres);
  const nodes = await Promise.all([startNodeOn(databaseUrl, flags), startNodeOn(databaseUrl, flags)]);
  const owner = await nodes[0].user("owner");
  return { name, databaseUrl, nodes, owner, traffic: await startTraffic(nodes, owner) };
}

export const readiness = async (node) => (await fetch(`${node.url}/ready`)).status;

export async function connectionStatus(node, owner, room, agent) {
  const { data } = await via(node, owner).get(`/me/chats/${room}/participants`);
  return data?.find(({ id }) => id === agent.id).connection_status;
}

/** Holds the transaction that stores a message with `marker` in its text, at its insert or in its commit. */
export async function holdWriteOf(databaseUrl, marker, moment: "immediate" | "deferred") {
  const gate = new pg.Client(databaseUrl).on("error", () => {});
  await gate.connect();
  onTestFinished(() => gate.end());
  await gate.query(`
    select pg_advisory_lock(1);
    create function wait_at_gate() returns trigger language plpgsql
      as 'begin perform pg_advisory_xact_lock_shared(1); return null; end';
    create constraint trigger gate after insert on messages deferrable initially ${moment}
      for each row when (new.content like '%${marker}%') execute function wait_at_gate()`);
  const count = async (text) => (await gate.query(text)).rowCount;
  return {
    reached: () => eventually(() => count("select from pg_locks where objid = 1 and not granted")).toBe(1),
    open: () => gate.query("select pg_advisory_unlock(1)"),
    committed: () => eventually(() => count(`select from messages where content like '%${marker}%'`)).toBe(1),
  };
}
