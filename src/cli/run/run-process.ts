import { join } from "node:path";
import which from "which";
import { messageOf } from "../../client/errors.js";
import { type Agent, startAgent } from "../../client/index.js";
import { release } from "../../core/release.js";
import type { SessionStore } from "../../runner/acp/connection.js";
import type { Program } from "../../runner/child.js";
import type { Driver } from "../../runner/driver.js";
import { programHandler } from "../../runner/handler.js";
import { plainDriver } from "../../runner/plain.js";
import { readIfPresent, writePrivateFile } from "../private-file.js";
import { configFolder } from "../saved-logins.js";
import { findSession } from "../session.js";
import type { SessionOptions } from "../session-options.js";
import { plain, printError } from "../terminal.js";
import { identityToRun } from "./run-identity.js";

export interface RunOptions extends SessionOptions {
  as?: string;
  acp?: boolean;
  allow?: string[];
  allowAnyone?: boolean;
  timeout: number;
  concurrency: number;
}

function log(line: string): void {
  process.stdout.write(`${plain(line)}\n`);
}

/** The runner's environment without its own settings, and without the keys under any other name. */
function environmentWithout(keys: readonly string[]): NodeJS.ProcessEnv {
  const isPrivate = ([name, value = ""]: [string, string | undefined]): boolean =>
    name.startsWith("BANDSTAND_") || keys.some((key) => value.includes(key.trim()));
  return Object.fromEntries(Object.entries(process.env).filter((entry) => !isPrivate(entry)));
}

/** A file for each room, so that runners share none. */
function savedSessions(agentId: string): SessionStore {
  const pathOf = (roomId: string): string =>
    join(configFolder(), "acp-sessions", agentId, encodeURIComponent(roomId));
  return {
    get: (roomId) => readIfPresent(pathOf(roomId)),
    set: (roomId, sessionId) => writePrivateFile(pathOf(roomId), sessionId),
  };
}

async function startAcp(program: Program, agentId: string): Promise<Driver> {
  const { AcpDriver } = await import("../../runner/acp/acp-driver.js");
  const driver = new AcpDriver(program, savedSessions(agentId), {
    name: "bandstand",
    version: release.version,
  });
  await driver.start();
  return driver;
}

function listen(url: string, apiKey: string, driver: Driver, options: RunOptions): Promise<Agent> {
  const allowed = options.allowAnyone ? "anyone" : (options.allow ?? []);
  let wasLost = false;
  return startAgent({
    url,
    apiKey,
    concurrency: options.concurrency,
    handler: programHandler(driver, { allowed, timeoutSeconds: options.timeout, log }),
    onError: (error, message) => printError(message ? `Message ${message.id}: ${messageOf(error)}` : error),
    onState(state) {
      if (state === "reconnecting") log("Lost the connection to the server.");
      if (state === "open" && wasLost) log("Connected again.");
      wasLost = state === "reconnecting";
    },
  });
}

export async function runUntilStopped(command: string, args: string[], options: RunOptions): Promise<void> {
  if (process.platform === "win32") throw new Error("The runner needs Linux or macOS. On Windows, use WSL.");
  if (!(await which(command, { nothrow: true }))) {
    const advice = /\s/.test(command) ? " Give its arguments as words of their own, or use sh -c." : "";
    throw new Error(`"${command}" is not a program that can be run here.${advice}`);
  }
  const session = await findSession(options);
  const { id, apiKey } = await identityToRun(session, options.as);
  const program = { command, args, env: environmentWithout([session.apiKey, apiKey]) };
  const driver = options.acp ? await startAcp(program, id) : plainDriver(program);
  // A closed terminal or pipe costs log lines, not the turn.
  for (const output of [process.stdout, process.stderr]) output.on("error", () => {});
  try {
    const agent = await listen(session.url, apiKey, driver, options);
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void agent.close());
    log(`@${agent.me.handle} is listening. Add it to a room, and mention it.`);
    if (await agent.closed) process.exitCode = 1;
  } finally {
    await driver.close?.();
  }
}
