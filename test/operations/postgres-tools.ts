import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { postgresBin } from "../support/postgres.js";

/** Runs one of PostgreSQL's own programs, and resolves to its output. */
export async function runTool(program, ...args) {
  const path = join(postgresBin() ?? "", program);
  return (await promisify(execFile)(path, args, { maxBuffer: 64 * 1024 * 1024 })).stdout;
}

/** The database as SQL that any client can run: without psql's commands, and the same on each call. */
export async function dumpAsSql(databaseUrl, ...flags) {
  const dump = await runTool("pg_dump", "--no-owner", "--no-privileges", "--inserts", ...flags, databaseUrl);
  return dump.replace(/^\\(un)?restrict \w+$/gm, "");
}
