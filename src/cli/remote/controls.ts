import type { ControlMode } from "../../contract/executions.js";
import { labelOf, type Named } from "../../core/names.js";
import type { Output } from "./output.js";

export const controls: Record<ControlMode, { summary(whom: string): string; done: string }> = {
  stop: { summary: (whom) => `Stop ${whom}; mentions wait until play`, done: "Stopped" },
  play: { summary: (whom) => `Resume ${whom}`, done: "Resumed" },
  interrupt: { summary: (whom) => `Tell ${whom} to abandon the work under way`, done: "Interrupted" },
};

/** The server only pushes an interrupt, and keeps none for later. */
export function sayWhoMissedInterrupt(output: Output, away: readonly Named[]): void {
  for (const agent of away)
    output.remark(`${labelOf(agent)} is not connected, so it did not hear this. A stop would wait for it.`);
}
