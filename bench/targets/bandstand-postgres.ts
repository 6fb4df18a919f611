import { randomBytes } from "node:crypto";
import pg from "pg";
import { allowedCores, type Cores } from "../system/cores.js";
import { processStatus } from "../system/process-usage.js";
import type { Teardown } from "../system/teardown.js";
import { startBandstand } from "./bandstand.js";
import type { Target } from "./target.js";

export async function bandstandPostgresTarget(
  databaseUrl: string,
  cores: Cores | undefined,
): Promise<Target> {
  const postmasterPid = await withClient(databaseUrl, findPostmaster);
  return {
    name: "bandstand-postgres",
    description: `on PostgreSQL, ${describeAccounting(postmasterPid, cores)}`,
    async start(options) {
      const scratchUrl = await scratchDatabase(databaseUrl, options.teardown);
      const deployment = await startBandstand(options, ["--database-url", scratchUrl]);
      return { ...deployment, databasePids: postmasterPid === undefined ? [] : [postmasterPid] };
    },
  };
}

/** A database per sample: each starts empty, and the one in the URL is left as it was. */
export async function scratchDatabase(databaseUrl: string, teardown: Teardown): Promise<string> {
  const name = `bandstand_bench_${randomBytes(6).toString("hex")}`;
  await withClient(databaseUrl, (client) => client.query(`CREATE DATABASE ${name}`));
  teardown.add(() => withClient(databaseUrl, (client) => client.query(`DROP DATABASE ${name} WITH (FORCE)`)));
  return Object.assign(new URL(databaseUrl), { pathname: name }).href;
}

async function withClient<Result>(url: string, use: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  await client.connect();
  try {
    return await use(client);
  } finally {
    await client.end();
  }
}

/** Undefined when PostgreSQL runs on another machine or in a container. */
async function findPostmaster(client: pg.Client): Promise<number | undefined> {
  const { rows } = await client.query("SELECT pg_backend_pid() AS pid");
  const backend = processStatus(rows[0].pid);
  return backend?.name.startsWith("post") ? backend.parentPid : undefined;
}

function describeAccounting(postmasterPid: number | undefined, cores: Cores | undefined): string {
  if (postmasterPid === undefined) return "whose CPU is NOT counted: its processes are not visible here";
  if (!cores) return "whose CPU is counted";
  // It is the caller's process, so it is not ours to move.
  return allowedCores(postmasterPid).join() === String(cores.server)
    ? "which shares the server's core; its CPU is counted"
    : `whose CPU is counted but NOT pinned: start it under \`taskset -c ${cores.server}\``;
}
