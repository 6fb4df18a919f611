import type { ReactElement } from "react";
import { Link } from "wouter";
import type { AgentStatus } from "#contract/status";
import { usePages, useRefreshEvery } from "../data/queries";
import { useIsSeated } from "../data/workspace";
import { agentPath } from "../room/paths";
import { lookOf } from "../room/people/agent-state";
import { Section } from "../shell/page";
import { formatCount, SECOND } from "../ui/format";
import { Badge, Loaded } from "../ui/states";

/** No one topic follows an agent across its rooms. */
const READ_EVERY = 3 * SECOND;

function RoomRow({ status }: { status: AgentStatus }): ReactElement {
  const { chat_room_id, room_title, agent, text, usage } = status;
  const isSeated = useIsSeated(chat_room_id);
  const { label, tone } = lookOf(status);
  const content = (
    <>
      <span className="identity grow">
        <span className="byline">
          <strong className="truncate">{room_title}</strong>
          {usage && <span>{formatCount(usage.total_tokens)} tokens</span>}
        </span>
        <span className="soft clamp">{text}</span>
      </span>
      <Badge tone={tone}>{label}</Badge>
    </>
  );
  return (
    <li>
      {isSeated ? (
        <Link className="entry" href={agentPath(chat_room_id, agent.id)}>
          {content}
        </Link>
      ) : (
        <div className="entry">{content}</div>
      )}
    </li>
  );
}

export function AgentRooms({ agentId }: { agentId: string }): ReactElement {
  useRefreshEvery(READ_EVERY, "GET /me/agents/{id}/status");
  return (
    <Section title="In its rooms" hint="Why it is, or is not, answering.">
      <Loaded
        query={usePages("GET /me/agents/{id}/status", { params: { id: agentId } })}
        empty={<p className="blank">It is in no room yet.</p>}
      >
        {(rooms) => (
          <ul className="card entries">
            {rooms.map((status) => (
              <RoomRow key={status.chat_room_id} status={status} />
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
