import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Teardown } from "./teardown.js";

export const HOST = "127.0.0.1";
export const PROJECT_ROOT = fileURLToPath(new URL("../..", import.meta.url));

const START_TIMEOUT_MS = 30_000;
const STOP_TIMEOUT_MS = 15_000;

/** Where a server runs, and what ends it. */
export interface Site {
  folder: string;
  core: number | undefined;
  teardown: Teardown;
}

interface Launch {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  healthUrl: string;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Resolves with the process id once the health check passes. */
export async function startServer(site: Site, { command, args, env, healthUrl }: Launch): Promise<number> {
  const log = openSync(join(site.folder, `${basename(command)}.log`), "a");
  const pinned = site.core !== undefined;
  const child = spawn(
    pinned ? "taskset" : command,
    pinned ? ["-c", `${site.core}`, command, ...args] : args,
    {
      cwd: PROJECT_ROOT,
      env,
      stdio: ["ignore", log, log],
    },
  );
  closeSync(log);
  await once(child, "spawn");

  const exited = once(child, "exit");
  site.teardown.add(async () => {
    child.kill("SIGTERM");
    const lastResort = setTimeout(() => {
      console.error(`${basename(command)} ignored SIGTERM for ${STOP_TIMEOUT_MS / 1000} s; killing it`);
      child.kill("SIGKILL");
    }, STOP_TIMEOUT_MS);
    await exited;
    clearTimeout(lastResort);
  });

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await isHealthy(healthUrl))) {
    const ending = child.exitCode ?? child.signalCode;
    if (ending !== null) throw new Error(`the server ended (${ending}) before it was ready`);
    if (Date.now() > deadline) throw new Error(`${healthUrl} did not answer in time`);
    await sleep(25);
  }
  return child.pid as number;
}

async function isHealthy(url: string): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(1000) });
    await response.arrayBuffer();
    return response.ok;
  } catch {
    return false;
  }
}
