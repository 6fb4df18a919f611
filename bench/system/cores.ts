import { spawnSync } from "node:child_process";

export interface Cores {
  server: number;
  generator: number;
}

/** The cores a process may run on; none where taskset is missing. */
export function allowedCores(pid: number): number[] {
  const { status, stdout } = spawnSync("taskset", ["-cp", String(pid)], { encoding: "utf8" });
  if (status !== 0) return [];
  const ranges = stdout.slice(stdout.lastIndexOf(":") + 1).split(",");
  return ranges.flatMap((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  });
}

/** Moves this process to a core of its own and picks another for the servers, where that is possible. */
export function claimCores(): Cores | undefined {
  const [server, ...others] = allowedCores(process.pid);
  const generator = others.at(-1);
  if (server === undefined || generator === undefined) return undefined;
  const { status } = spawnSync("taskset", ["-acp", String(generator), String(process.pid)]);
  return status === 0 ? { server, generator } : undefined;
}
