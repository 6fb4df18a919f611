import { ArrowRight, CirclePause, Coins, OctagonX, Pause, Play, UserPlus } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Link } from "wouter";
import type { ControlMode } from "#contract/executions";
import type { AgentStatus, RoomSupervision } from "#contract/status";
import { client } from "../../data/client";
import { useMe } from "../../data/session";
import { Button } from "../../ui/button";
import { formatCount, formatList } from "../../ui/format";
import { Elapsed } from "../../ui/time";
import { toast } from "../../ui/toast";
import { ActionButton } from "../action-button";
import { agentPath } from "../paths";
import { addParticipants } from "../people/add-participants";
import { activityOf, lookOf, needsPerson } from "../people/agent-state";
import { BudgetButton, ReleaseButton } from "../people/remedies";
import { StateLabel } from "../people/state-label";
import { useSettings, useSupervision } from "../queries";
import { useRoom } from "../room-context";

function Wait({ status }: { status: AgentStatus }): ReactElement {
  const me = useMe();
  const { agent, chat_room_id, state, text } = status;
  // An agent that has asked a question is the one who waits.
  const waiting = state === "awaiting_answer" ? null : status.waiting;
  const since = waiting?.since ?? status.since;
  const isMine = waiting?.sender.id === me.id;
  return (
    <li>
      <Link
        className="wait row"
        data-tone={lookOf(status).tone}
        title={text}
        href={agentPath(chat_room_id, agent.id)}
      >
        {waiting && (
          <>
            <span className="soft truncate">{isMine ? "You" : waiting.sender.name}</span>
            <ArrowRight />
            <span className="visually-hidden">waiting for</span>
          </>
        )}
        <strong className="truncate">{agent.name}</strong>
        <StateLabel status={status} />
        {since && <Elapsed since={since} />}
      </Link>
    </li>
  );
}

function Waits({ agents }: { agents: AgentStatus[] }): ReactElement {
  const { room, activities } = useRoom();
  const isBusy = (status: AgentStatus): boolean =>
    status.waiting !== null || needsPerson(status) || activityOf(activities, status.agent.id) !== undefined;
  const busy = agents.filter(isBusy).sort((a, b) => Number(needsPerson(b)) - Number(needsPerson(a)));
  const online = agents.filter(({ connected }) => connected).length;
  if (agents.length === 0) {
    return (
      <div className="row grow">
        <span className="faint truncate">No agent is in this room.</span>
        <Button small icon={UserPlus} onClick={() => addParticipants(room.id)}>
          Add an agent
        </Button>
      </div>
    );
  }
  if (busy.length === 0) {
    return (
      <p className="faint grow truncate">
        Nobody is waiting · {online} of {agents.length} online
      </p>
    );
  }
  return (
    <ul className="waits row grow">
      {busy.map((status) => (
        <Wait key={status.agent.id} status={status} />
      ))}
    </ul>
  );
}

function Spending({
  supervision: { chat_room_id, usage, agent_messages },
}: {
  supervision: RoomSupervision;
}): ReactNode {
  const { token_budget, message_budget } = useSettings(chat_room_id).data ?? {};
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

function Controls({ agents }: { agents: AgentStatus[] }): ReactElement {
  const { room, activities } = useRoom();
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

function Hold({ supervision: { budget_spent, loops, agents } }: { supervision: RoomSupervision }): ReactNode {
  if (!budget_spent && loops.length === 0) return null;
  const looping = agents
    .filter(({ agent }) => loops.flat().includes(agent.id))
    .map(({ agent }) => agent.name);
  return (
    <div className="room-banner row" data-tone="warn" role="status">
      <CirclePause />
      <p className="grow">
        {budget_spent
          ? `The room's budget of ${budget_spent} is spent, so no agent is woken.`
          : `${formatList(looping)} keep repeating themselves, so they no longer wake each other.`}
      </p>
      {budget_spent ? <BudgetButton /> : <ReleaseButton />}
    </div>
  );
}

/** Who is waiting on whom, what the room has spent, and the controls for all its agents. */
export function WaitingStrip(): ReactElement {
  const { room, role, supervision } = useRoom();
  const { error } = useSupervision(room.id);
  const agents = supervision?.agents.filter(({ state }) => state !== "blocked") ?? [];
  return (
    <>
      <section className="waiting-strip row" aria-label="Who is waiting">
        {error ? (
          <p className="faint grow truncate">The agents' state is not known until the server answers.</p>
        ) : (
          supervision && <Waits agents={agents} />
        )}
        {supervision && <Spending supervision={supervision} />}
        {role === "owner" && agents.length > 0 && <Controls agents={agents} />}
      </section>
      {supervision && <Hold supervision={supervision} />}
    </>
  );
}
