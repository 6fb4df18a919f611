import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { defaultSettings } from "../core/settings.js";
import { readIfPresent, readJsonIfPresent, writePrivateFile } from "./private-file.js";
import { quickClient } from "./quick-client.js";
import { configFolder } from "./saved-logins.js";

/** What a running server leaves in its data folder, so that commands on its machine can find it. */
interface Announcement {
  url: string;
  pid: number;
  node_id: string;
}

export const DEFAULT_URL = `http://${defaultSettings.host}:${defaultSettings.port}`;

export const adminKeyPath = (dataDir: string): string => join(dataDir, "admin.key");

const fileIn = (dataDir: string): string => join(dataDir, "server.json");

/** Holds a file for each server that this user runs, named by its process id, with its data folder in it. */
const registry = (): string => join(configFolder(), "servers");

function registered(): { path: string; isLive: boolean }[] {
  const names = existsSync(registry()) ? readdirSync(registry()).filter((name) => /^\d+$/.test(name)) : [];
  return names.map((name) => ({ path: join(registry(), name), isLive: isRunning(Number(name)) }));
}

/** A service account may have no home to write in. Its commands then need `--data`. */
function register(dataDir: string): () => void {
  const own = join(registry(), String(process.pid));
  try {
    for (const { path, isLive } of registered()) if (!isLive) rmSync(path, { force: true });
    writePrivateFile(own, dataDir);
    return () => rmSync(own, { force: true });
  } catch {
    return () => {};
  }
}

/** Returns a function that withdraws the announcement. */
export function announceServer(dataDir: string, url: string, nodeId: string): () => void {
  const path = fileIn(dataDir);
  const announcement: Announcement = { url, pid: process.pid, node_id: nodeId };
  writePrivateFile(path, `${JSON.stringify(announcement)}\n`);
  const unregister = register(dataDir);
  return () => {
    unregister();
    if (readJsonIfPresent<Announcement>(path)?.node_id === nodeId) rmSync(path);
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * The address of the server that runs on this data folder, if one does. A killed server leaves its file
 * behind and its port to anyone, so the address counts only if the same process still answers there.
 */
export async function findLocalServer(dataDir: string, expectedUrl?: string): Promise<string | undefined> {
  const { url, pid, node_id } = readJsonIfPresent<Announcement>(fileIn(dataDir)) ?? {};
  if (!url || !pid || url !== (expectedUrl ?? url) || !isRunning(pid)) return undefined;
  const health = await quickClient({ url, retries: 0 }).request("GET /health");
  return health.node_id === node_id ? url : undefined;
}

export interface LocalServer {
  url: string;
  dataDir: string;
}

/** The servers that this user runs, wherever their data folders are. */
export async function listLocalServers(expectedUrl?: string): Promise<LocalServer[]> {
  const folders = registered().flatMap(({ path, isLive }) => (isLive && readIfPresent(path)) || []);
  const found = [...new Set(folders)].map(async (dataDir) => {
    const url = await findLocalServer(dataDir, expectedUrl);
    return url ? { url, dataDir } : [];
  });
  return (await Promise.all(found)).flat();
}
