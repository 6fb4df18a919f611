import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { printHead, printRow } from "../markdown-table.js";
import { callersPath } from "../options.js";
import type { Room } from "../peers/roster.js";
import { claimCores } from "../system/cores.js";
import { runBenchmark } from "../system/run-benchmark.js";
import type { Site } from "../system/server-process.js";
import { startBandstand } from "../targets/bandstand.js";
import { CLIENT_SHAPES } from "./clients.js";
import { SHAPES, type Sizes } from "./shapes.js";
import { soak } from "./soak.js";
import { LANES, Stage } from "./stage.js";

const FULL: Sizes = { seconds: 5, agents: 50, rooms: 5000, sockets: 10_000, backlog: 100_000, turns: 1000 };
const QUICK: Sizes = { seconds: 0.1, agents: 3, rooms: 20, sockets: 100, backlog: 200, turns: 5 };

const shapes = [...SHAPES, ...CLIENT_SHAPES];
const names = shapes.map(({ name }) => name);
const options = new Command("npm run bench:shapes --")
  .description("Measure other shapes of load than the comparison's, each on a new server")
  .addOption(new Option("--only <names...>", "run only these").choices(names))
  .option("--soak <minutes>", "instead, watch memory and the WAL under churn", Number)
  .option("--quick", "a tiny run that only shows that the benchmark completes")
  .option("--profile <dir>", "write a CPU profile of each server here", callersPath)
  .parse()
  .opts<{ only?: string[]; soak?: number; quick?: boolean; profile?: string }>();
const sizes = options.quick ? QUICK : FULL;

async function setStage(root: Site, name: string, roomCount: number): Promise<Stage> {
  const site = { ...root, folder: join(root.folder, name) };
  mkdirSync(site.folder);
  const profileFolder = options.profile && join(options.profile, name);
  return new Stage(site, await startBandstand({ ...site, roomCount, profileFolder }, []));
}

await runBenchmark(claimCores()?.server, async (site) => {
  if (options.soak) return soak(await setStage(site, "soak", LANES), options.soak);
  printHead("On SQLite, with default settings but no rate limit:", "Load", "Result");
  for (const shape of shapes.filter(({ name }) => (options.only ?? names).includes(name))) {
    const stage = await setStage(site, shape.name, shape.roomCount(sizes));
    printRow(...(await shape.run(stage, stage.server.rooms as [Room], sizes)));
    await site.teardown.run();
  }
});
