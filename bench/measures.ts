import { setTimeout as sleep } from "node:timers/promises";
import { type LoadFigures, measureLoad, runLoad } from "./load/closed-loop.js";
import { readingFloorMs } from "./load/reading-floor.js";
import type { RoomDriver } from "./load/room-driver.js";
import { residentKib } from "./system/process-usage.js";
import type { Deployment } from "./targets/target.js";
import { LOW_LOAD_PAUSE_MS, type Workload } from "./workload.js";

type MemoryFigures = { kibPerSocket: number; mibBefore: number; mibAfter: number };
type FanOutFigures = LoadFigures & { generatorFloorMs: number };
export type Figures = Partial<FanOutFigures & MemoryFigures>;

interface Stage {
  deployment: Deployment;
  drivers: RoomDriver[];
  workload: Workload;
}

export interface Measure {
  name: string;
  /** The figure that targets are compared by. */
  headline: keyof Figures;
  title(workload: Workload): string;
  roomCount(workload: Workload): number;
  run(stage: Stage): Promise<Figures>;
}

interface Traffic {
  operation: "deliver" | "cycle";
  watchers?: number;
  pauseMs?: number;
}

const count = (value: number): string => value.toLocaleString("en-US");

export const MEASURES: Measure[] = [
  {
    name: "deliveries",
    headline: "perSecond",
    title: ({ rooms }) => `Deliveries in ${rooms} rooms: a POST, its commit and both frames`,
    roomCount: ({ rooms }) => rooms,
    run: (stage) => measureTraffic(stage, { operation: "deliver" }),
  },
  {
    name: "cycles",
    headline: "perSecond",
    title: ({ rooms }) => `Cycles in ${rooms} rooms: a delivery, /processing and /processed`,
    roomCount: ({ rooms }) => rooms,
    run: (stage) => measureTraffic(stage, { operation: "cycle" }),
  },
  {
    name: "latency",
    headline: "p50Ms",
    title: () => `Low load: one delivery at a time, ${LOW_LOAD_PAUSE_MS} ms apart`,
    roomCount: () => 1,
    run: (stage) => measureTraffic(stage, { operation: "deliver", pauseMs: LOW_LOAD_PAUSE_MS }),
  },
  {
    name: "fanout",
    headline: "p50Ms",
    title: ({ fanOutSockets }) => `One message to ${count(fanOutSockets)} sockets: from POST to last frame`,
    roomCount: () => 1,
    run: measureFanOut,
  },
  {
    name: "memory",
    headline: "kibPerSocket",
    title: ({ idleSockets }) => `Resident memory per idle socket, at ${count(idleSockets)}`,
    roomCount: () => 1,
    run: measureIdleMemory,
  },
];

async function measureTraffic(stage: Stage, traffic: Traffic): Promise<LoadFigures> {
  const { deployment, drivers, workload } = stage;
  const { operation, watchers = 1, pauseMs = 0 } = traffic;
  await Promise.all(drivers.flatMap((driver) => [driver.connectAgent(), driver.connectWatchers(watchers)]));
  const lanes = drivers.map((driver) => () => driver[operation]());
  await runLoad({ lanes, seconds: workload.warmUpSeconds, pauseMs: 0 });
  const pids = [...deployment.serverPids, ...deployment.databasePids];
  return measureLoad({ lanes, seconds: workload.seconds, pauseMs }, pids);
}

async function measureFanOut(stage: Stage): Promise<FanOutFigures> {
  const watchers = stage.workload.fanOutSockets;
  // The pause lets whatever follows a message, such as its status update, drain before the next.
  const figures = await measureTraffic(stage, { operation: "deliver", watchers, pauseMs: 30 });
  const [driver] = stage.drivers as [RoomDriver];
  return { ...figures, generatorFloorMs: await readingFloorMs(driver, figures.p99Ms) };
}

async function measureIdleMemory({ deployment, drivers, workload }: Stage): Promise<MemoryFigures> {
  // No collection is forced, since that cannot be done to every target alike. Both readings wait instead
  // for the runtime to give back, unasked, what starting up or connecting left behind.
  async function settledKib(): Promise<number> {
    await sleep(workload.settleSeconds * 1000);
    return residentKib(deployment.serverPids);
  }

  const before = await settledKib();
  await Promise.all(drivers.map((driver) => driver.connectWatchers(workload.idleSockets)));
  const after = await settledKib();
  // Proves that every socket counted was still subscribed.
  await Promise.all(drivers.map((driver) => driver.deliver()));
  return {
    kibPerSocket: (after - before) / workload.idleSockets,
    mibBefore: before / 1024,
    mibAfter: after / 1024,
  };
}
