import { cpus } from "node:os";
import { Command } from "commander";
import { printHead, printRow } from "../markdown-table.js";
import { callersPath } from "../options.js";
import { formatNumber } from "../report.js";
import { claimCores } from "../system/cores.js";
import { runBenchmark } from "../system/run-benchmark.js";
import type { Site } from "../system/server-process.js";
import { measureCosts } from "./costs.js";
import { type Inputs, writeInputs } from "./inputs.js";
import { measureStalls } from "./stalls.js";
import { startWorkspace, type Workspace, type WorkspaceOptions } from "./workspace.js";

const FULL = { small: 10_000, large: 1_000_000, repeats: 50, seconds: 4, shareOfLimits: 1 };
const QUICK = { small: 1000, large: 5000, repeats: 2, seconds: 0.2, shareOfLimits: 0.01 };

const options = new Command("npm run bench:scale --")
  .description("Measure a large workspace against a small one, and what long work costs other rooms")
  .option("--quick", "a tiny run that only shows that the benchmark completes")
  .option("--database-url <url>", "run on PostgreSQL, as a role that may create databases")
  .option("--profile <dir>", "write a CPU profile of each server here", callersPath)
  .parse()
  .opts<WorkspaceOptions & { quick?: boolean }>();
const plan = options.quick ? QUICK : FULL;

async function printCosts(workspaces: Workspace[]): Promise<void> {
  const sizes = workspaces.map(({ messages }) => `${formatNumber(messages, 0)} messages`);
  printHead(`Median of ${plan.repeats} requests, in ms:`, "Request", ...sizes, "Ratio");
  for (const { name, ms } of await measureCosts(workspaces, plan.repeats)) {
    const [small, large] = ms as [number, number];
    printRow(name, formatNumber(small, 2), formatNumber(large, 2), formatNumber(large / small, 2));
  }
}

async function printStalls(workspace: Workspace, inputs: Inputs): Promise<void> {
  const columns = ["Amount", "Seconds", "Deliveries", "p99, ms", "Longest, ms", "MiB before", "MiB at peak"];
  printHead("Deliveries in another room, and the server's resident memory:", "During", ...columns);
  for await (const stall of measureStalls(workspace, inputs, plan.seconds)) {
    printRow(
      stall.name,
      stall.amount,
      formatNumber(stall.seconds, 1),
      formatNumber(stall.deliveries, 0),
      ...[stall.p99Ms, stall.longestMs].map((ms) => formatNumber(ms, 1)),
      ...[stall.startMib, stall.peakMib].map((mib) => formatNumber(mib, 0)),
    );
  }
}

async function benchmark(site: Site): Promise<void> {
  const store = options.databaseUrl ? "PostgreSQL" : "SQLite";
  const pinning = site.core === undefined ? "Nothing is pinned" : "The server has one core";
  console.log(
    `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}, ${store}. ${pinning}.`,
  );
  console.error(`Writing ${formatNumber(plan.large, 0)} messages…`);
  const inputs = await writeInputs(site.folder, plan.shareOfLimits);
  const large = await startWorkspace(site, plan.large, options);
  await printCosts([await startWorkspace(site, plan.small, options), large]);
  await printStalls(large, inputs);
}

await runBenchmark(claimCores()?.server, benchmark);
