import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { MEASURES } from "./measures.js";
import { type Options, parseOptions } from "./options.js";
import { formatReport } from "./report.js";
import { type Plan, runRounds } from "./rounds.js";
import { summarize } from "./summary.js";
import { claimCores } from "./system/cores.js";
import { medianSyncMs } from "./system/sync-time.js";
import { cleanUpOnInterrupt, Teardown } from "./system/teardown.js";
import { chooseTargets } from "./targets/choose-targets.js";
import { FULL_WORKLOAD, QUICK_WORKLOAD } from "./workload.js";

async function benchmark(options: Options): Promise<void> {
  const cores = claimCores();
  const targets = await chooseTargets(options, cores);
  if (targets.length === 0) throw new Error("No target is left to measure");
  if (options.json) mkdirSync(dirname(options.json), { recursive: true });

  const defaults = options.quick ? QUICK_WORKLOAD : FULL_WORKLOAD;
  const { rounds = defaults.rounds, seconds = defaults.seconds } = options;
  const folder = mkdtempSync(join(tmpdir(), "bandstand-bench-"));
  const teardown = new Teardown();
  const plan: Plan = {
    targets,
    measures: MEASURES.filter(({ name }) => options.measures?.includes(name) ?? true),
    workload: { ...defaults, rounds, seconds },
    site: { folder, core: cores?.server, teardown },
    profileFolder: options.profile,
    interrupted: cleanUpOnInterrupt(folder, teardown),
  };

  const syncMs = medianSyncMs(folder);
  const summary = summarize(plan, await runRounds(plan), cores, syncMs);
  console.log(formatReport(summary));
  if (options.json) writeFileSync(options.json, `${JSON.stringify(summary, null, 2)}\n`);
  if (summary.failures.length > 0) process.exitCode = 1;
  else rmSync(folder, { recursive: true });
}

await benchmark(parseOptions()).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
