import { ListX, OctagonX, Pause, Play, Settings2 } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { ControlMode } from "#contract/executions";
import type { ParticipantDetails } from "#contract/rooms";
import type { AgentStatus } from "#contract/status";
import { client } from "../../data/client";
import { useIsOwnAgent } from "../../data/workspace";
import { ActionButton } from "../../ui/action-button";
import { Button } from "../../ui/button";
import { confirmThen } from "../../ui/dialog";
import { toast } from "../../ui/toast";
import { editSettings } from "../header/settings-dialog";
import { ReleaseButton } from "../interventions";
import { useRoom } from "../room-context";
import { mayManage, unblock } from "./participant-menu";

export function BudgetButton(): ReactNode {
  const { room, role } = useRoom();
  if (role !== "owner") return null;
  return (
    <Button small icon={Settings2} onClick={() => editSettings(room.id, role)}>
      Change the budget
    </Button>
  );
}

async function controlAgent({ agent, chat_room_id }: AgentStatus, mode: ControlMode): Promise<void> {
  const { data } = await client.request("GET /me/agents/{id}/executions", { params: { id: agent.id } });
  const execution = data.find((each) => each.chat_room_id === chat_room_id);
  if (!execution) return toast(`${agent.name} is no longer in this room.`, "bad");
  await client.request(`POST /me/agents/{id}/executions/{execution_id}/${mode}`, {
    params: { id: agent.id, execution_id: execution.id },
  });
}

/** What the reader may do about one agent. Its owner controls it alone; the room's owner, all agents at once. */
export function Remedies({
  agent,
  status,
}: {
  agent: ParticipantDetails;
  status: AgentStatus;
}): ReactElement {
  const { room, role } = useRoom();
  const { state, queue } = status;
  const isMine = useIsOwnAgent(agent.id) && state !== "blocked";
  const interrupt = (): void =>
    confirmThen({
      title: `Interrupt ${agent.name}?`,
      warning: "It is told to abandon its turns in all its rooms, not only this one.",
      action: "Interrupt",
      onSubmit: () => controlAgent(status, "interrupt"),
    });
  const clearQueue = (): void =>
    confirmThen({
      title: `Clear the queue of ${agent.name}?`,
      warning: "Every message here that it has not finished is skipped. The messages stay in the room.",
      action: "Clear the queue",
      onSubmit: () =>
        client.request("DELETE /me/chats/{chat_id}/participants/{id}/queue", {
          params: { chat_id: room.id, id: agent.id },
        }),
    });
  return (
    <div className="remedies row wrap">
      {state === "held_by_loop" && <ReleaseButton roomId={room.id} />}
      {state === "held_by_budget" && <BudgetButton />}
      {state === "blocked" && mayManage(role, agent) && (
        <ActionButton request={() => unblock(room.id, agent.id)}>Unblock</ActionButton>
      )}
      {isMine && (
        <ActionButton
          icon={state === "stopped" ? Play : Pause}
          request={() => controlAgent(status, state === "stopped" ? "play" : "stop")}
        >
          {state === "stopped" ? "Resume" : "Stop"}
        </ActionButton>
      )}
      {isMine && queue.processing > 0 && (
        <Button small icon={OctagonX} onClick={interrupt}>
          Interrupt
        </Button>
      )}
      {status.waiting && (
        <Button small icon={ListX} onClick={clearQueue}>
          Clear the queue
        </Button>
      )}
    </div>
  );
}
