import { closeSync, fsyncSync, openSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../statistics.js";
import { LOW_LOAD_PAUSE_MS } from "../workload.js";

/**
 * What it costs here to rewrite one page and sync it: the floor under any durable commit. It pauses as the low
 * load does, because a disk that has been idle takes several times as long as one that syncs without a break.
 */
export async function medianSyncMs(folder: string): Promise<number> {
  const path = join(folder, "sync-probe");
  const file = openSync(path, "w");
  const page = Buffer.alloc(4096, 1);
  const times: number[] = [];
  while (times.length < 101) {
    await sleep(LOW_LOAD_PAUSE_MS);
    const start = performance.now();
    writeSync(file, page, 0, page.length, 0);
    fsyncSync(file);
    times.push(performance.now() - start);
  }
  closeSync(file);
  rmSync(path);
  return median(times);
}
