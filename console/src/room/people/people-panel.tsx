import { UserPlus } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import type { ParticipantDetails } from "#contract/rooms";
import { useMe } from "../../data/session";
import { Avatar } from "../../ui/avatar";
import { Button } from "../../ui/button";
import { sentenceCase } from "../../ui/format";
import { Badge } from "../../ui/states";
import { Panel, PanelSection } from "../panel";
import { agentPath, roomPath } from "../paths";
import { isAgent, isPresent, useAgentStatus, useRoom } from "../room-context";
import { addParticipants } from "./add-participants";
import { presenceTone } from "./agent-state";
import { ParticipantMenu } from "./participant-menu";
import { StateLabel } from "./state-label";

function Entry({ participant }: { participant: ParticipantDetails }): ReactElement {
  const { id, name, handle, role } = participant;
  const { room } = useRoom();
  const status = useAgentStatus(id);
  const isMe = useMe().id === id;
  const summary = (
    <>
      <Avatar of={participant} status={presenceTone(participant)} />
      <span className="grow">
        <span className="row">
          <strong className="truncate">{name}</strong>
          {isMe && <span className="faint">you</span>}
          {role !== "member" && <Badge>{sentenceCase(role)}</Badge>}
        </span>
        <span className="row">
          {status ? <StateLabel status={status} /> : <span className="faint truncate">@{handle}</span>}
        </span>
      </span>
    </>
  );
  return (
    <li className="participant row">
      {isAgent(participant) ? (
        <Link className="row grow" href={agentPath(room.id, id)}>
          {summary}
        </Link>
      ) : (
        <div className="row grow">{summary}</div>
      )}
      <ParticipantMenu participant={participant} />
    </li>
  );
}

export function PeoplePanel(): ReactElement {
  const { room, participants } = useRoom();
  const groups = Map.groupBy(participants, (each) => (isPresent(each) ? each.type : "Blocked"));
  const sections = {
    Agents: groups.get("Agent"),
    People: groups.get("User"),
    Blocked: groups.get("Blocked"),
  };
  const add = (
    <Button small icon={UserPlus} onClick={() => addParticipants(room.id)}>
      Add
    </Button>
  );
  return (
    <Panel title="Participants" closesTo={roomPath(room.id)} actions={add}>
      {Object.entries(sections).map(
        ([title, members]) =>
          members && (
            <PanelSection key={title} title={`${title} · ${members.length}`}>
              <ul>
                {members.map((member) => (
                  <Entry key={member.id} participant={member} />
                ))}
              </ul>
            </PanelSection>
          ),
      )}
    </Panel>
  );
}
