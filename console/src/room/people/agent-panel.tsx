import { Eye, UserX } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Link } from "wouter";
import { limits } from "#contract/limits";
import type { ParticipantDetails } from "#contract/rooms";
import type { AgentStatus, TokenUsage } from "#contract/status";
import { useInbox } from "../../data/workspace";
import { Avatar } from "../../ui/avatar";
import { formatCount, formatDuration, sentenceCase } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import { Elapsed, useNow } from "../../ui/time";
import { Panel, PanelSection } from "../panel";
import { agentViewPath, peoplePath, roomPath } from "../paths";
import { useRow, useSupervision } from "../queries";
import { isAgent, isPresent, useRoom } from "../room-context";
import { QuotedRow } from "../timeline/quoted-row";
import { lookOf, presenceTone } from "./agent-state";
import { ParticipantMenu } from "./participant-menu";
import { Remedies } from "./remedies";
import { StateLabel } from "./state-label";

const MOST_QUOTED = 5;

function NextOffer({ at }: { at: string }): ReactNode {
  return useNow((now) =>
    Date.parse(at) > now
      ? `It is next offered in ${formatDuration(Date.parse(at) - now)}.`
      : "It is due now.",
  );
}

function Diagnosis({ agent, status }: { agent: ParticipantDetails; status: AgentStatus }): ReactElement {
  const { tone, advice } = lookOf(status);
  return (
    <div className="diagnosis callout stack tight" data-tone={tone === "good" ? "neutral" : tone}>
      <div className="row">
        <StateLabel status={status} />
        {status.since && (
          <span className="faint">
            for <Elapsed since={status.since} />
          </span>
        )}
      </div>
      <p>
        {status.text} {status.retry_at && <NextOffer at={status.retry_at} />}
      </p>
      {advice && <p className="soft">{advice}</p>}
      <Remedies agent={agent} status={status} />
    </div>
  );
}

function Evidence({ id }: { id: string }): ReactNode {
  const { data } = useRow(useRoom().room.id, id);
  return data && <QuotedRow row={data} />;
}

/** The messages that the state is about, each with what can be done about it. */
function OpenMatters({ status: { agent, chat_room_id, waiting } }: { status: AgentStatus }): ReactNode {
  const items = useInbox().data?.filter((item) => item.chat_room_id === chat_room_id) ?? [];
  const raised = items.flatMap((item) =>
    "agent" in item && item.agent.id === agent.id ? item.message_id : [],
  );
  const ids = [...new Set([...raised.slice(0, MOST_QUOTED), ...(waiting ? [waiting.message_id] : [])])];
  if (ids.length === 0) return null;
  return (
    <PanelSection title="Unfinished">
      {ids.map((id) => (
        <Evidence key={id} id={id} />
      ))}
    </PanelSection>
  );
}

function describeQueue({ queue }: AgentStatus): string {
  const counts = Object.entries(queue).filter(([, count]) => count > 0);
  return (
    counts.map(([kind, count]) => `${count}${count >= limits.queue_count ? "+" : ""} ${kind}`).join(", ") ||
    "Empty"
  );
}

function describeUsage(usage: TokenUsage | null): string {
  if (!usage) return "Not reported";
  const cached = usage.cache_read_tokens > 0 ? `, ${formatCount(usage.cache_read_tokens)} from cache` : "";
  return `${formatCount(usage.input_tokens)} in, ${formatCount(usage.output_tokens)} out${cached}`;
}

function Details({ agent, status }: { agent: ParticipantDetails; status: AgentStatus }): ReactElement {
  return (
    <>
      <Diagnosis agent={agent} status={status} />
      <OpenMatters status={status} />
      <PanelSection title="In this room">
        <dl className="facts">
          <dt>Socket</dt>
          <dd>{status.connected ? "Connected" : "Not connected"}</dd>
          <dt>Queue</dt>
          <dd>{describeQueue(status)}</dd>
          <dt>Tokens</dt>
          <dd>{describeUsage(status.usage)}</dd>
          <dt>Role</dt>
          <dd>{sentenceCase(agent.role)}</dd>
        </dl>
      </PanelSection>
    </>
  );
}

/** Says why an agent is, or is not, answering. */
export function AgentPanel({ agentId }: { agentId: string }): ReactElement {
  const { room, participants } = useRoom();
  const supervision = useSupervision(room.id);
  const agent = participants.find((each) => each.id === agentId && isAgent(each));
  const frame = { closesTo: roomPath(room.id), back: { to: peoplePath(room.id), label: "All participants" } };
  if (!agent) {
    return (
      <Panel title="Agent" {...frame}>
        <Empty icon={UserX} title="This agent is not in the room">
          It gets nothing from here until someone adds it.
        </Empty>
      </Panel>
    );
  }
  const status = supervision.data?.agents.find((each) => each.agent.id === agentId);
  return (
    <Panel title={agent.name} {...frame} actions={<ParticipantMenu participant={agent} />}>
      <div className="agent-card row">
        <Avatar of={agent} size={40} status={presenceTone(agent)} />
        <div className="grow">
          <p className="truncate">@{agent.handle}</p>
          <p className="faint clamp">{agent.description}</p>
        </div>
      </div>
      <Loaded query={{ ...supervision, data: status }}>
        {(known) => <Details agent={agent} status={known} />}
      </Loaded>
      {isPresent(agent) && (
        <Link className="button" href={agentViewPath(room.id, agent.id)}>
          <Eye />
          See the room as it does
        </Link>
      )}
    </Panel>
  );
}
