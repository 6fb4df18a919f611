import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { MEASURES } from "./measures.js";
import { parseOptions } from "./options.js";
import { formatReport } from "./report.js";
import { type Plan, runRounds } from "./rounds.js";
import { summarize } from "./summary.js";
import { claimCores } from "./system/cores.js";
import { runBenchmark } from "./system/run-benchmark.js";
import { medianSyncMs } from "./system/sync-time.js";
import { chooseTargets } from "./targets/choose-targets.js";
import { FULL_WORKLOAD, QUICK_WORKLOAD } from "./workload.js";

const options = parseOptions();
const cores = claimCores();

await runBenchmark(cores?.server, async (site, interrupted) => {
  const targets = await chooseTargets(options, cores);
  if (targets.length === 0) throw new Error("No target is left to measure");
  if (options.json) mkdirSync(dirname(options.json), { recursive: true });

  const defaults = options.quick ? QUICK_WORKLOAD : FULL_WORKLOAD;
  const { rounds = defaults.rounds, seconds = defaults.seconds } = options;
  const plan: Plan = {
    targets,
    measures: MEASURES.filter(({ name }) => options.measures?.includes(name) ?? true),
    workload: { ...defaults, rounds, seconds },
    site,
    profileFolder: options.profile,
    interrupted,
  };

  const syncMs = await medianSyncMs(site.folder);
  const summary = summarize(plan, await runRounds(plan), cores, syncMs);
  console.log(formatReport(summary));
  if (options.json) writeFileSync(options.json, `${JSON.stringify(summary, null, 2)}\n`);
  if (summary.failures.length > 0) throw new Error("Not every sample was completed.");
});
