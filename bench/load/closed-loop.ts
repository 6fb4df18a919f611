import { setTimeout as sleep } from "node:timers/promises";
import { percentile } from "../statistics.js";
import { cpuSeconds } from "../system/process-usage.js";

export interface Load {
  /** Each repeats one operation, which resolves with its duration in milliseconds. */
  lanes: (() => Promise<number>)[];
  seconds: number;
  pauseMs: number;
}

export type LoadFigures = {
  perSecond: number;
  p50Ms: number;
  p99Ms: number;
  serverMicrosPerOperation: number;
  generatorMicrosPerOperation: number;
  serverBusyPercent: number;
  generatorBusyPercent: number;
};

export async function runLoad({ lanes, seconds, pauseMs }: Load): Promise<number[]> {
  const durations: number[] = [];
  const deadline = performance.now() + seconds * 1000;
  await Promise.all(
    lanes.map(async (operation) => {
      do {
        durations.push(await operation());
        if (pauseMs > 0) await sleep(pauseMs);
      } while (performance.now() < deadline);
    }),
  );
  return durations;
}

export async function measureLoad(load: Load, serverPids: number[]): Promise<LoadFigures> {
  const serverCpuBefore = cpuSeconds(serverPids);
  const generatorCpuBefore = process.cpuUsage();
  const start = performance.now();
  const durations = await runLoad(load);
  const elapsedSeconds = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(generatorCpuBefore);
  const generatorSeconds = (user + system) / 1e6;
  const serverSeconds = cpuSeconds(serverPids) - serverCpuBefore;
  return {
    perSecond: durations.length / elapsedSeconds,
    p50Ms: percentile(durations, 50),
    p99Ms: percentile(durations, 99),
    serverMicrosPerOperation: (serverSeconds * 1e6) / durations.length,
    generatorMicrosPerOperation: (generatorSeconds * 1e6) / durations.length,
    serverBusyPercent: (serverSeconds * 100) / elapsedSeconds,
    generatorBusyPercent: (generatorSeconds * 100) / elapsedSeconds,
  };
}
