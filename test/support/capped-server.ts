import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { serve } from "./processes.js";
import { temporaryStorage } from "./storage.js";

const HEAP_MIB = 256;
const RESIDENT_MIB = 768;

/** A server process that dies if its heap passes a cap, with `alice`, her `bot` and their room. */
export async function cappedServer() {
  const storage = await temporaryStorage();
  const server = await serve(storage, ["--rate-limit", "0", "--log-level", "warn"], {
    NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}`,
  });
  const alice = await server.user("alice");
  const bot = await alice.agent("Bot");

  async function expectUnharmed() {
    expect((await alice.get("/me/profile")).status).toBe(200);
    expect(server.stdout + server.stderr).not.toMatch(/"level":50|Warning/);
    // Buffers and native memory lie outside the heap. Only Linux tells their peak.
    const status = `/proc/${server.child.pid}/status`;
    if (!existsSync(status)) return;
    expect(/VmHWM:\s+(\d+)/.exec(readFileSync(status, "utf8"))[1] / 1024).toBeLessThan(RESIDENT_MIB);
  }
  return { server, storage, alice, bot, room: await alice.room(bot), expectUnharmed };
}
