import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { RoomDriver } from "./load/room-driver.js";
import type { Figures, Measure } from "./measures.js";
import { formatProgress } from "./report.js";
import { sum } from "./statistics.js";
import type { Site } from "./system/server-process.js";
import type { Deployment, Target } from "./targets/target.js";
import type { Workload } from "./workload.js";

export interface Plan {
  targets: Target[];
  measures: Measure[];
  workload: Workload;
  site: Site;
  profileFolder: string | undefined;
  interrupted: AbortSignal;
}

export interface Sample {
  target: string;
  measure: string;
  round: number;
  framesChecked: number;
  figures: Figures;
}

export interface Outcome {
  samples: Sample[];
  failures: string[];
}

interface Turn {
  round: number;
  target: Target;
  measures: Measure[];
}

/** Only one target runs at a time, on a new server, so that none pays for another's background work. */
export async function runRounds(plan: Plan): Promise<Outcome> {
  const outcome: Outcome = { samples: [], failures: [] };
  for (const turn of schedule(plan)) {
    plan.interrupted.throwIfAborted();
    const label = [turn.target.name, ...turn.measures.map(({ name }) => name), turn.round].join("-");
    const folder = join(plan.site.folder, label);
    mkdirSync(folder);
    try {
      const deployment = await turn.target.start({
        ...plan.site,
        folder,
        roomCount: sum(turn.measures.map((measure) => measure.roomCount(plan.workload))),
        profileFolder: plan.profileFolder && join(plan.profileFolder, label),
      });
      // Each measure gets rooms of its own, or a join would replay the last one's unclaimed mentions.
      const unusedRooms = [...deployment.rooms];
      for (const measure of turn.measures) {
        const rooms = unusedRooms.splice(0, measure.roomCount(plan.workload));
        const result = await takeSample(plan.workload, measure, { ...deployment, rooms });
        const sample = { target: turn.target.name, measure: measure.name, round: turn.round, ...result };
        outcome.samples.push(sample);
        console.error(formatProgress(sample, measure, plan.workload.rounds));
      }
      await plan.site.teardown.run();
      rmSync(folder, { recursive: true });
    } catch (error) {
      await plan.site.teardown.run();
      plan.interrupted.throwIfAborted();
      const failure = `${label}: ${error instanceof Error ? error.message : error} (logs in ${folder})`;
      outcome.failures.push(failure);
      console.error(`FAILED ${failure}`);
    }
  }
  return outcome;
}

/** Targets take turns within a measure, and another goes first each round, so that drift hits all alike. */
function* schedule({ targets, measures, workload }: Plan): Generator<Turn> {
  const batches = workload.measuresShareServer ? [measures] : measures.map((measure) => [measure]);
  for (let round = 1; round <= workload.rounds; round++) {
    const first = (round - 1) % targets.length;
    for (const batch of batches) {
      for (const target of [...targets.slice(first), ...targets.slice(0, first)]) {
        yield { round, target, measures: batch };
      }
    }
  }
}

async function takeSample(
  workload: Workload,
  measure: Measure,
  deployment: Deployment,
): Promise<Pick<Sample, "figures" | "framesChecked">> {
  let serial = 0;
  const drivers = deployment.rooms.map((room) => new RoomDriver(deployment, room, () => ++serial));
  try {
    const figures = await measure.run({ deployment, drivers, workload });
    for (const driver of drivers) driver.throwIfFaulty();
    return { figures, framesChecked: sum(drivers.map((driver) => driver.framesChecked)) };
  } finally {
    for (const driver of drivers) driver.close();
  }
}
