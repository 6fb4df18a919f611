import type { ReactElement } from "react";
import type { AgentStatus } from "#contract/status";
import { classes } from "../../ui/style";
import { useRoom } from "../room-context";
import { activityOf, lookOf } from "./agent-state";

/** An agent's state in a word or two, with what it says that it is doing. */
export function StateLabel({ status }: { status: AgentStatus }): ReactElement {
  const activity = activityOf(useRoom().activities, status.agent.id);
  // An agent may work on something that no message here asked for.
  const { label, tone } = lookOf(
    status.state === "idle" && activity !== undefined ? { ...status, state: "working" } : status,
  );
  return (
    <span className="state-label row" data-tone={tone}>
      <span className={classes("dot", tone === "accent" && "live")} />
      <span className="toned">{label}</span>
      {activity && tone === "accent" && <span className="faint truncate">{activity}</span>}
    </span>
  );
}
