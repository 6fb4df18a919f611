import type { Activity } from "#contract/executions";
import type { ParticipantDetails } from "#contract/rooms";
import type { AgentState, AgentStatus } from "#contract/status";
import type { Tone } from "../../ui/style";

interface Look {
  label: string;
  tone: Tone;
  /** What a person can do about it. The server's own sentence says what is the matter. */
  advice?: string;
}

const LOOKS: Record<AgentState, Look> = {
  idle: { label: "Idle", tone: "good", advice: "It wakes only when a message mentions it." },
  queued: { label: "Queued", tone: "neutral" },
  working: { label: "Working", tone: "accent" },
  busy_elsewhere: { label: "Busy elsewhere", tone: "neutral" },
  awaiting_answer: { label: "Needs an answer", tone: "warn" },
  offline: {
    label: "Offline",
    tone: "bad",
    advice: "Start its process. Mentions are kept, and it gets them when it connects.",
  },
  not_listening: {
    label: "Not listening",
    tone: "bad",
    advice: "Its process has not joined this room. Restarting it usually helps.",
  },
  silent: {
    label: "Silent",
    tone: "bad",
    advice: "Look at its process. If it hangs, interrupt or restart it, then retry the message.",
  },
  stopped: { label: "Stopped", tone: "warn", advice: "The room's owner or the agent's owner can resume it." },
  blocked: { label: "Blocked", tone: "neutral", advice: "The room's owner or an admin can unblock it." },
  held_by_loop: { label: "Held in a loop", tone: "warn" },
  held_by_budget: {
    label: "Held by the budget",
    tone: "warn",
    advice: "The room's owner can raise or remove the budget.",
  },
  backing_off: {
    label: "Failed, will retry",
    tone: "bad",
    advice: "Retry now once the cause is fixed, or skip the message.",
  },
  parked: {
    label: "Parked",
    tone: "bad",
    advice: "Fix what the error names and retry, or skip the message.",
  },
};

/** An agent that is offline is a problem only while something waits for it. */
export function lookOf({ state, waiting }: AgentStatus): Look {
  return state === "offline" && !waiting ? { ...LOOKS.offline, tone: "neutral" } : LOOKS[state];
}

export const needsPerson = (status: AgentStatus): boolean => ["warn", "bad"].includes(lookOf(status).tone);

export function presenceTone({ connection_status }: ParticipantDetails): Tone | undefined {
  if (!connection_status) return undefined;
  return connection_status === "connected" ? "good" : "neutral";
}

/** What the agent itself says that it is doing, if it does. */
export function activityOf(activities: Activity[], agentId: string): string | undefined {
  const report = activities.find(({ agent_id }) => agent_id === agentId);
  return report && (report.activity?.name ?? report.activity?.kind.replaceAll("_", " ") ?? "");
}
