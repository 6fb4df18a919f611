import { Coins, OctagonX, Pause, Play } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { ControlMode } from "#contract/executions";
import { client } from "../../data/client";
import { formatCount } from "../../ui/format";
import { toast } from "../../ui/toast";
import { ActionButton } from "../action-button";
import { useSettings } from "../queries";
import { presentAgents, useRoom } from "../room-context";

export function Spending(): ReactNode {
  const { room, supervision } = useRoom();
  const { usage, agent_messages = 0 } = supervision ?? {};
  const { token_budget, message_budget } = useSettings(room.id).data ?? {};
  const parts = [
    usage &&
      `${formatCount(usage.total_tokens)}${token_budget ? ` of ${formatCount(token_budget)}` : ""} tokens`,
    message_budget && `${formatCount(agent_messages)} of ${formatCount(message_budget)} messages`,
  ].filter(Boolean);
  if (parts.length === 0) return null;
  return (
    <span className="spending row faint" title="Input and output tokens, as the agents reported them">
      <Coins />
      {parts.join(" · ")}
    </span>
  );
}

/** Stop, play and interrupt, for all the room's agents at once. */
export function Controls(): ReactNode {
  const { room, role, activities, supervision } = useRoom();
  const agents = presentAgents(supervision);
  if (role !== "owner" || agents.length === 0) return null;
  const stopped = agents.filter(({ state }) => state === "stopped").length;
  const isWorking = activities.length > 0 || agents.some(({ queue }) => queue.processing > 0);
  async function order(mode: ControlMode): Promise<void> {
    await client.request(`POST /me/chats/{id}/agents/${mode}`, { params: { id: room.id } });
    if (mode === "interrupt") toast("The agents were told to abandon their turns here");
  }
  const control = (mode: ControlMode, icon: typeof Play, label: string, title: string): ReactElement => (
    <ActionButton
      variant={mode === "play" ? "primary" : "ghost"}
      icon={icon}
      aria-label={`${label} all agents`}
      title={title}
      request={() => order(mode)}
    >
      <span className="wide-only">{label}</span>
    </ActionButton>
  );
  return (
    <div className="room-controls row">
      {isWorking && control("interrupt", OctagonX, "Interrupt", "Tell every agent to abandon its turn here")}
      {stopped > 0 &&
        stopped < agents.length &&
        control("play", Play, "Resume", "Resume the agents that are stopped")}
      {stopped < agents.length
        ? control("stop", Pause, "Stop", "Stop every agent here. Mentions wait until you resume")
        : control("play", Play, "Resume", "Resume every agent here")}
    </div>
  );
}
