import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Site } from "./server-process.js";
import { cleanUpOnInterrupt, Teardown } from "./teardown.js";

/** Runs a benchmark in a scratch folder, which is kept only if it fails. */
export async function runBenchmark(
  core: number | undefined,
  benchmark: (site: Site, interrupted: AbortSignal) => Promise<void>,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "bandstand-bench-"));
  const teardown = new Teardown();
  const interrupted = cleanUpOnInterrupt(folder, teardown);
  try {
    await benchmark({ folder, core, teardown }, interrupted).finally(() => teardown.run());
    rmSync(folder, { recursive: true });
  } catch (error) {
    console.error(`${(error as Error).message}\nThe servers' logs and data are in ${folder}`);
    process.exitCode = 1;
  }
}
