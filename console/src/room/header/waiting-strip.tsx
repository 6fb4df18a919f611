import { ArrowRight, CirclePause, UserPlus } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Link } from "wouter";
import type { AgentStatus, RoomSupervision } from "#contract/status";
import { useMe } from "../../data/session";
import { Button } from "../../ui/button";
import { formatList } from "../../ui/format";
import { Elapsed } from "../../ui/time";
import { ReleaseButton } from "../interventions";
import { agentPath } from "../paths";
import { addParticipants } from "../people/add-participants";
import { activityOf, lookOf, needsPerson } from "../people/agent-state";
import { BudgetButton } from "../people/remedies";
import { StateLabel } from "../people/state-label";
import { useSupervision } from "../queries";
import { presentAgents, useRoom } from "../room-context";
import { Spending } from "./controls";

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
    <ul className="waits row">
      {busy.map((status) => (
        <Wait key={status.agent.id} status={status} />
      ))}
    </ul>
  );
}

function Hold({ supervision: { budget_spent, loops, agents } }: { supervision: RoomSupervision }): ReactNode {
  const { room } = useRoom();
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
      {budget_spent ? <BudgetButton /> : <ReleaseButton roomId={room.id} />}
    </div>
  );
}

/** Who is waiting on whom, and for how long. */
export function WaitingStrip(): ReactElement {
  const { room, supervision } = useRoom();
  const { error } = useSupervision(room.id);
  return (
    <>
      <section className="waiting-strip row" aria-label="Who is waiting">
        {error ? (
          <p className="faint grow truncate">The agents' state is not known until the server answers.</p>
        ) : (
          supervision && <Waits agents={presentAgents(supervision)} />
        )}
        <div className="narrow-only">
          <Spending />
        </div>
      </section>
      {supervision && <Hold supervision={supervision} />}
    </>
  );
}
