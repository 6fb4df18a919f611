import { Coins, OctagonX, Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { ControlMode } from "#contract/executions";
import { client } from "../../data/client";
import { ActionButton } from "../../ui/action-button";
import { Button } from "../../ui/button";
import { confirmThen } from "../../ui/dialog";
import { formatCount } from "../../ui/format";
import { classes } from "../../ui/style";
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
  const order = (mode: ControlMode): Promise<unknown> =>
    client.request(`POST /me/chats/{id}/agents/${mode}`, { params: { id: room.id } });
  const interrupt = (): void =>
    confirmThen({
      title: "Interrupt every agent here?",
      warning: "Each is told to abandon its turn in this room. Later mentions wake them as usual.",
      action: "Interrupt",
      onSubmit: () => order("interrupt"),
    });
  return (
    <div className="room-controls row">
      {isWorking && (
        <Button small variant="ghost" icon={OctagonX} aria-label="Interrupt all agents" onClick={interrupt}>
          <span className="wide-only">Interrupt</span>
        </Button>
      )}
      {stopped > 0 && (
        <ActionButton
          variant="primary"
          icon={Play}
          aria-label="Resume all agents"
          request={() => order("play")}
        >
          <span className={classes(stopped < agents.length && "wide-only")}>Resume</span>
        </ActionButton>
      )}
      {stopped < agents.length && (
        <ActionButton
          variant="ghost"
          icon={Pause}
          aria-label="Stop all agents"
          title="Mentions wait until you resume"
          request={() => order("stop")}
        >
          <span className={classes(stopped > 0 && "wide-only")}>Stop</span>
        </ActionButton>
      )}
    </div>
  );
}
