import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { freePort } from "./ports.js";

const DEBIAN_ROOT = "/usr/lib/postgresql";

export function postgresBin() {
  const debian = existsSync(DEBIAN_ROOT)
    ? readdirSync(DEBIAN_ROOT).map((v) => join(DEBIAN_ROOT, v, "bin"))
    : [];
  return [...(process.env.PATH ?? "").split(delimiter), ...debian.reverse()].find((folder) =>
    ["initdb", "postgres", "pg_dump"].every((program) => existsSync(join(folder, program))),
  );
}

export const postgresIsAvailable = () => Boolean(process.env.TEST_DATABASE_URL || postgresBin());

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** A throw-away server on 127.0.0.1. Unless `synced`, it is fast and would not survive a power cut. */
export async function startPostgres({ synced = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "bandstand-postgres-"));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    execFileSync(join(postgresBin() ?? "", program), ["-D", join(folder, "data"), ...args], {
      ...user,
      cwd: folder,
      stdio: "pipe",
    });
  const port = await freePort();
  const options = `-p ${port} -h 127.0.0.1 -k ${folder} -c max_connections=300 -c fsync=${synced ? "on" : "off"}`;
  const start = () => run("pg_ctl", "start", "-w", "-l", join(folder, "log"), "-o", options);
  const crash = () => run("pg_ctl", "stop", "-m", "immediate");

  run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  start();
  const pidFile = join(folder, "data", "postmaster.pid");
  return {
    pid: () => Number.parseInt(readFileSync(pidFile, "utf8"), 10),
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start,
    crash,
    remove() {
      if (existsSync(pidFile)) crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
