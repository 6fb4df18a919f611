import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { MEASURES } from "./measures.js";
import { TARGET_NAMES, type TargetName } from "./targets/choose-targets.js";
import { FULL_WORKLOAD } from "./workload.js";

export interface Options {
  targets?: TargetName[];
  measures?: string[];
  databaseUrl?: string;
  rounds?: number;
  seconds?: number;
  quick?: boolean;
  json?: string;
  profile?: string;
}

export function parseOptions(): Options {
  const measureNames = MEASURES.map(({ name }) => name);
  return new Command("npm run bench --")
    .description("Measure Bandstand and its peers side by side")
    .option("--targets <a,b>", `any of ${TARGET_NAMES.join(", ")}`, listOf(TARGET_NAMES))
    .option("--measures <a,b>", `any of ${measureNames.join(", ")}`, listOf(measureNames))
    .option("--database-url <url>", "a PostgreSQL role that may create databases; adds bandstand-postgres")
    .option("--rounds <n>", `samples per target and measure (default: ${FULL_WORKLOAD.rounds})`, wholeNumber)
    .option("--seconds <n>", `length of a timed sample (default: ${FULL_WORKLOAD.seconds})`, positiveNumber)
    .option("--quick", "a tiny run that only shows that the benchmark completes")
    .option("--json <file>", "also write the medians and every sample here", callersPath)
    .option("--profile <dir>", "write a CPU profile of each Bandstand server here", callersPath)
    .parse()
    .opts<Options>();
}

function listOf(known: readonly string[]): (text: string) => string[] {
  return (text) => {
    const names = [...new Set(text.split(","))];
    if (names.every((name) => known.includes(name))) return names;
    throw new InvalidArgumentError(`Choose from ${known.join(", ")}.`);
  };
}

function positiveNumber(text: string): number {
  const value = Number(text);
  if (Number.isFinite(value) && value > 0) return value;
  throw new InvalidArgumentError("Give a number above 0.");
}

function wholeNumber(text: string): number {
  const value = positiveNumber(text);
  if (Number.isInteger(value)) return value;
  throw new InvalidArgumentError("Give a whole number.");
}

/** npm runs scripts from the package's root, wherever the command was typed. */
export function callersPath(text: string): string {
  return resolve(process.env.INIT_CWD ?? "", text);
}
