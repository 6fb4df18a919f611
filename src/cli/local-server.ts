import { rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "../client/client.js";
import { readJsonIfPresent, writePrivateFile } from "./private-file.js";

/** What a running server leaves in its data folder, so that commands on its machine can find it. */
interface Announcement {
  url: string;
  pid: number;
  node_id: string;
}

const fileIn = (dataDir: string): string => join(dataDir, "server.json");

/** Returns a function that withdraws the announcement. */
export function announceServer(dataDir: string, url: string, nodeId: string): () => void {
  const path = fileIn(dataDir);
  const announcement: Announcement = { url, pid: process.pid, node_id: nodeId };
  writePrivateFile(path, `${JSON.stringify(announcement)}\n`);
  return () => {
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
  const health = await new Client({ url, retries: 0 }).request("GET /health");
  return health.node_id === node_id ? url : undefined;
}
