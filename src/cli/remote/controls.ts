import type { ControlMode } from "../../contract/executions.js";

export const controls: Record<ControlMode, { summary(whom: string): string; done: string }> = {
  stop: { summary: (whom) => `Stop ${whom}; mentions wait until play`, done: "Stopped" },
  play: { summary: (whom) => `Resume ${whom}`, done: "Resumed" },
  interrupt: { summary: (whom) => `Tell ${whom} to abandon the work under way`, done: "Interrupted" },
};
