import { execSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Member, Room } from "../peers/roster.js";
import { freePort, HOST, PROJECT_ROOT, type Site, startServer } from "../system/server-process.js";

const PEERS_FOLDER = join(PROJECT_ROOT, "bench", "peers");

export function installPeers(): void {
  const lock = readFileSync(join(PEERS_FOLDER, "package-lock.json"), "utf8");
  const installedLockPath = join(PEERS_FOLDER, "node_modules", ".installed-lock");
  if (existsSync(installedLockPath) && readFileSync(installedLockPath, "utf8") === lock) return;
  console.error("Installing the peers' packages");
  execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd: PEERS_FOLDER, stdio: ["ignore", 2, 2] });
  writeFileSync(installedLockPath, lock);
}

export function inventRooms(count: number): Room[] {
  const watcher = inventMember("watcher", "user");
  return Array.from({ length: count }, (_, index) => ({
    id: randomUUID(),
    sender: inventMember(`Sender ${index}`, "agent"),
    agent: inventMember(`Agent ${index}`, "agent"),
    watcher,
  }));
}

function inventMember(name: string, kind: Member["kind"]): Member {
  return { id: randomUUID(), name, kind, apiKey: randomBytes(24).toString("hex") };
}

interface Peer {
  script: string;
  rooms: Room[];
  args: string[];
  env?: NodeJS.ProcessEnv;
}

export async function startPeer(site: Site, peer: Peer): Promise<{ port: number; pid: number }> {
  const port = await freePort();
  const rosterPath = join(site.folder, "roster.json");
  writeFileSync(rosterPath, JSON.stringify(peer.rooms));
  const pid = await startServer(site, {
    command: process.execPath,
    args: ["--import", "tsx", join(PEERS_FOLDER, peer.script), String(port), rosterPath, ...peer.args],
    env: { ...process.env, NODE_ENV: "production", ...peer.env },
    healthUrl: `http://${HOST}:${port}/health`,
  });
  return { port, pid };
}
