import { cpus } from "node:os";
import type { Figures, Measure } from "./measures.js";
import type { Outcome, Plan, Sample } from "./rounds.js";
import { median, spreadPercent } from "./statistics.js";
import type { Cores } from "./system/cores.js";
import type { Workload } from "./workload.js";

const GENERATOR_LIMIT_PERCENT = 80;

export interface Standing {
  target: string;
  /** Each figure's median over the rounds. */
  medians: Figures;
  /** Of the headline figure. */
  spreadPercent: number;
  generatorMayLimit: boolean;
}

export interface Comparison {
  measure: string;
  title: string;
  headline: keyof Figures;
  standings: Standing[];
}

export interface Summary extends Outcome {
  machine: { cpu: string; node: string; cores: Cores | undefined; syncMs: number };
  workload: Workload;
  profiled: boolean;
  targets: { name: string; description: string }[];
  comparisons: Comparison[];
}

export function summarize(plan: Plan, outcome: Outcome, cores: Cores | undefined, syncMs: number): Summary {
  return {
    machine: { cpu: cpus()[0]?.model ?? process.arch, node: process.version, cores, syncMs },
    workload: plan.workload,
    profiled: plan.profileFolder !== undefined,
    targets: plan.targets.map(({ name, description }) => ({ name, description })),
    comparisons: plan.measures.map((measure) => ({
      measure: measure.name,
      title: measure.title(plan.workload),
      headline: measure.headline,
      standings: plan.targets.map(({ name }) => standingOf(name, measure, outcome.samples)),
    })),
    ...outcome,
  };
}

function standingOf(target: string, measure: Measure, samples: Sample[]): Standing {
  const rounds = samples
    .filter((sample) => sample.target === target && sample.measure === measure.name)
    .map(({ figures }) => figures);
  const valuesOf = (key: keyof Figures): number[] => rounds.flatMap((figures) => figures[key] ?? []);
  const keys = Object.keys(rounds[0] ?? {}) as (keyof Figures)[];
  const medians: Figures = Object.fromEntries(keys.map((key) => [key, median(valuesOf(key))]));
  return {
    target,
    medians,
    spreadPercent: spreadPercent(valuesOf(measure.headline)),
    generatorMayLimit: generatorMayLimit(medians),
  };
}

function generatorMayLimit({ generatorBusyPercent = 0, generatorFloorMs = 0, p50Ms = 0 }: Figures): boolean {
  return (
    generatorBusyPercent > GENERATOR_LIMIT_PERCENT ||
    generatorFloorMs > (p50Ms * GENERATOR_LIMIT_PERCENT) / 100
  );
}
