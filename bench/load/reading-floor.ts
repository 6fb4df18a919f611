import { median } from "../statistics.js";
import type { RoomDriver } from "./room-driver.js";

const TRIALS = 5;

/**
 * The fastest fan-out that the generator could observe: it stands still until the server has written every
 * frame, then times only the reading. Its CPU time says little here, as most goes on waking for each frame.
 */
export async function readingFloorMs(driver: RoomDriver, serverNeedsMs: number): Promise<number> {
  const times: number[] = [];
  for (let trial = 0; trial < TRIALS; trial++) {
    const delivered = driver.deliver();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, serverNeedsMs * 2);
    const start = performance.now();
    await delivered;
    times.push(performance.now() - start);
  }
  return median(times);
}
