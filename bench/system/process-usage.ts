import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { sum } from "../statistics.js";

const TICKS_PER_SECOND = 100;
const hasProcFolder = existsSync("/proc/self/stat");

interface ProcessStatus {
  pid: number;
  name: string;
  parentPid: number;
  /** Its own time and that of its children that have ended. */
  cpuTicks: number;
}

export function processStatus(pid: number): ProcessStatus | undefined {
  let line: string;
  try {
    line = readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch {
    return undefined;
  }
  const nameEnd = line.lastIndexOf(")");
  const fields = line.slice(nameEnd + 2).split(" ");
  return {
    pid,
    name: line.slice(line.indexOf("(") + 1, nameEnd),
    parentPid: Number(fields[1]),
    cpuTicks: sum(fields.slice(11, 15).map(Number)),
  };
}

/** User and system time of these processes and their children; NaN where there is no /proc. */
export function cpuSeconds(pids: number[]): number {
  if (!hasProcFolder) return Number.NaN;
  const family = readdirSync("/proc")
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((entry) => processStatus(Number(entry)) ?? [])
    .filter(({ pid, parentPid }) => pids.includes(pid) || pids.includes(parentPid));
  return sum(family.map(({ cpuTicks }) => cpuTicks)) / TICKS_PER_SECOND;
}

export function residentKib(pids: number[]): number {
  return sum(
    pids.map((pid) =>
      hasProcFolder
        ? Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1])
        : Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })),
    ),
  );
}
