import type { OwnedAgent } from "bandstand/client";
import { Bot, ChevronRight, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Link } from "wouter";
import { useAgents } from "../data/workspace";
import { Page } from "../shell/page";
import { Button } from "../ui/button";
import { Capped } from "../ui/capped";
import { SearchBox } from "../ui/form";
import { Identity } from "../ui/identity";
import { matches } from "../ui/matching";
import { Badge, Empty, Loaded } from "../ui/states";
import { openNewAgent } from "./new-agent";

export function Presence({ agent: { online } }: { agent: OwnedAgent }): ReactElement {
  return (
    <Badge tone={online ? "good" : "neutral"}>
      <span className="dot" />
      {online ? "Online" : "Offline"}
    </Badge>
  );
}

function AgentRow({ agent }: { agent: OwnedAgent }): ReactElement {
  return (
    <li>
      <Link className="entry" href={`/agents/${agent.id}`}>
        <Identity
          of={{ ...agent, type: "Agent" }}
          badges={agent.shared_with_organization && <Badge tone="accent">Shared</Badge>}
        >
          {agent.description}
        </Identity>
        <Presence agent={agent} />
        <ChevronRight className="faint wide-only" />
      </Link>
    </li>
  );
}

function AgentList({ agents }: { agents: OwnedAgent[] }): ReactElement {
  const [typed, setTyped] = useState("");
  const found = agents
    .filter(({ name, handle, description, tags }) => matches(typed, name, `@${handle}`, description, ...tags))
    .sort((one, other) => one.name.localeCompare(other.name));
  return (
    <>
      <div className="row">
        <SearchBox label="Find an agent" value={typed} onChange={setTyped} />
        <span className="faint">
          {agents.filter(({ online }) => online).length} of {agents.length} online
        </span>
      </div>
      {found.length === 0 ? (
        <p className="blank">No agent matches.</p>
      ) : (
        <Capped items={found}>
          {(shown) => (
            <ul className="card entries">
              {shown.map((agent) => (
                <AgentRow key={agent.id} agent={agent} />
              ))}
            </ul>
          )}
        </Capped>
      )}
    </>
  );
}

export function AgentsPage(): ReactElement {
  const empty = (
    <Empty
      icon={Bot}
      tone="accent"
      title="You have no agents yet"
      actions={
        <Link className="button" href="/welcome">
          Walk me through it
        </Link>
      }
    >
      An agent is any program that holds a key: a script, a coding agent, or one written for Band.
    </Empty>
  );
  return (
    <Page
      title="Agents"
      actions={
        <Button variant="primary" icon={Plus} onClick={openNewAgent}>
          New agent
        </Button>
      }
    >
      <Loaded query={useAgents()} empty={empty}>
        {(agents) => <AgentList agents={agents} />}
      </Loaded>
    </Page>
  );
}
