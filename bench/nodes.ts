import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { startPostgres } from "../test/support/postgres.js";
import { runLoad } from "./load/closed-loop.js";
import { RoomDriver } from "./load/room-driver.js";
import { printHead, printRow } from "./markdown-table.js";
import { formatNumber } from "./report.js";
import { median, spreadPercent } from "./statistics.js";
import { cpuSeconds } from "./system/process-usage.js";
import { runBenchmark } from "./system/run-benchmark.js";
import type { Site } from "./system/server-process.js";
import { startBandstand } from "./targets/bandstand.js";
import { scratchDatabase } from "./targets/bandstand-postgres.js";
import { FULL_WORKLOAD, QUICK_WORKLOAD } from "./workload.js";

const NODE_COUNTS = [1, 2, 4];

const { quick } = parseArgs({ options: { quick: { type: "boolean" } } }).values;
const workload = quick ? QUICK_WORKLOAD : { ...FULL_WORKLOAD, warmUpSeconds: 8 };

type Postgres = Awaited<ReturnType<typeof startPostgres>>;

interface Sample {
  perSecond: number;
  nodesMicros: number;
  databaseMicros: number;
}

async function takeSample(drivers: RoomDriver[], nodePids: number[], databasePid: number): Promise<Sample> {
  const [nodesBefore, databaseBefore] = [cpuSeconds(nodePids), cpuSeconds([databasePid])];
  const startedAt = performance.now();
  const count = await deliverFor(drivers, workload.seconds);
  return {
    perSecond: (count * 1000) / (performance.now() - startedAt),
    nodesMicros: ((cpuSeconds(nodePids) - nodesBefore) * 1e6) / count,
    databaseMicros: ((cpuSeconds([databasePid]) - databaseBefore) * 1e6) / count,
  };
}

async function deliverFor(drivers: RoomDriver[], seconds: number): Promise<number> {
  const lanes = drivers.map((driver) => () => driver.deliver());
  return (await runLoad({ lanes, seconds, pauseMs: 0 })).length;
}

async function measure(site: Site, postgres: Postgres, nodeCount: number): Promise<Sample[]> {
  const databaseUrl = await scratchDatabase(postgres.url, site.teardown);
  const options = { ...site, roomCount: workload.rooms, profileFolder: undefined };
  const cluster = await startBandstand(options, ["--database-url", databaseUrl], nodeCount);
  let serial = 0;
  const drivers = cluster.rooms.map((room, index) => {
    const httpPort = cluster.ports[index % nodeCount] as number;
    return new RoomDriver({ ...cluster, httpPort }, room, () => ++serial);
  });
  try {
    await Promise.all(drivers.flatMap((driver) => [driver.connectAgent(), driver.connectWatchers(1)]));
    await deliverFor(drivers, workload.warmUpSeconds);
    const samples: Sample[] = [];
    while (samples.length < workload.rounds) {
      samples.push(await takeSample(drivers, cluster.serverPids, postgres.pid()));
    }
    for (const driver of drivers) driver.throwIfFaulty();
    return samples;
  } finally {
    for (const driver of drivers) driver.close();
  }
}

function printSamples(nodeCount: number, samples: Sample[]): void {
  const all = (figure: keyof Sample): number[] => samples.map((sample) => sample[figure]);
  const [nodes, database] = [median(all("nodesMicros")), median(all("databaseMicros"))];
  const figures = [nodes, nodes / nodeCount, database, 1e6 / database, median(all("perSecond"))];
  figures.push(spreadPercent(all("databaseMicros")));
  printRow(String(nodeCount), ...figures.map((figure) => formatNumber(figure, 0)));
}

const HEADINGS = [
  "All nodes, µs",
  "Each node, µs",
  "PostgreSQL, µs",
  "Deliveries/s per PostgreSQL core",
  "Deliveries/s in this run",
  "Spread of PostgreSQL's µs, %",
];

await runBenchmark(undefined, async (site) => {
  const postgres = await startPostgres({ synced: true });
  process.on("exit", () => postgres.remove());
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}. Nothing is pinned.`);
  const method = `medians of ${workload.rounds} × ${workload.seconds} s`;
  printHead(`CPU per delivery in ${workload.rooms} rooms: ${method}.`, "Nodes", ...HEADINGS);
  for (const nodeCount of NODE_COUNTS) {
    printSamples(nodeCount, await measure(site, postgres, nodeCount));
    await site.teardown.run();
  }
});
