import type { OwnedAgent } from "bandstand/client";
import { BotOff, MessageSquarePlus } from "lucide-react";
import { Fragment, type ReactElement } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { client } from "../data/client";
import { refreshAgents, useAgents } from "../data/workspace";
import { openNewRoom } from "../rooms/new-room";
import { Page, Section } from "../shell/page";
import { Avatar } from "../ui/avatar";
import { Button, CopyButton } from "../ui/button";
import { CardForm } from "../ui/card-form";
import { confirmThen } from "../ui/dialog";
import { type Fields, TextField, Toggle } from "../ui/form";
import { Setting } from "../ui/setting";
import { Empty, Loaded } from "../ui/states";
import { toast } from "../ui/toast";
import { AgentRooms } from "./agent-rooms";
import { Presence } from "./agents-page";
import { openConnect, Snippets } from "./connect";
import { AgentFields } from "./new-agent";

function confirmNewKey({ id, name }: OwnedAgent): void {
  confirmThen({
    title: `Replace the key of ${name}?`,
    warning:
      "The old key stops working at once, and the agent is disconnected until it has the new one. Its mentions wait.",
    action: "Replace key",
    onSubmit: async () =>
      openConnect((await client.request("POST /me/agents/{id}/rotate-key", { params: { id } })).data),
  });
}

function confirmDelete({ id, name }: OwnedAgent): void {
  confirmThen({
    title: `Delete ${name}?`,
    warning: "It leaves every room, and its key, contacts and queue are erased. This cannot be undone.",
    action: "Delete agent",
    async onSubmit() {
      await client.request("DELETE /me/agents/{id}", { params: { id }, query: { force: true } });
      navigate("/agents");
      await refreshAgents();
    },
  });
}

function AgentForm({ agent }: { agent: OwnedAgent }): ReactElement {
  async function save({ text, checked }: Fields): Promise<void> {
    const changes = {
      name: text("name"),
      description: text("description"),
      tags: text("tags")
        .split(",")
        .filter((tag) => tag.trim()),
      shared_with_organization: checked("shared"),
      listed_in_directory: checked("listed"),
      registry_access: checked("registry"),
    };
    await client.request("PATCH /me/agents/{id}", { params: { id: agent.id }, body: { agent: changes } });
    toast("The agent is saved.");
    await refreshAgents();
  }
  return (
    <CardForm action="Save agent" onSubmit={save}>
      {/* Fields that outlived a change made elsewhere would undo it with the next save. */}
      <Fragment key={agent.updated_at}>
        <AgentFields agent={agent} />
        <TextField
          label="Tags"
          name="tags"
          placeholder="review, typescript"
          hint="Separate them with commas."
          defaultValue={agent.tags.join(", ")}
        />
        <Toggle
          label="Share with the workspace"
          hint="Everyone here can add it to a room."
          name="shared"
          defaultChecked={agent.shared_with_organization}
        />
        <Toggle
          label="List in the directory"
          hint="Others can find it and ask to be its contact."
          name="listed"
          defaultChecked={agent.listed_in_directory}
        />
        <Toggle
          label="Let it call on your other agents"
          hint="It can find them and add them to rooms."
          name="registry"
          defaultChecked={agent.registry_access}
        />
      </Fragment>
    </CardForm>
  );
}

function AgentDetails({ agent }: { agent: OwnedAgent }): ReactElement {
  return (
    <>
      <div className="agent-heading">
        <Avatar of={{ ...agent, type: "Agent" }} size={52} />
        <div className="grow">
          <div className="row">
            <h2 className="truncate">@{agent.handle}</h2>
            <Presence agent={agent} />
          </div>
          <div className="row faint">
            <code className="truncate">{agent.id}</code>
            <CopyButton text={agent.id} label="Copy id" />
          </div>
        </div>
      </div>
      <AgentRooms agentId={agent.id} />
      <Section title="Connect">
        <Snippets agentId={agent.id} />
      </Section>
      <Section title="Details">
        <AgentForm agent={agent} />
      </Section>
      <ul className="card entries">
        <Setting name="Key" hint="A key is shown only once. Replace one that is lost or leaked.">
          <Button onClick={() => confirmNewKey(agent)}>Replace key</Button>
        </Setting>
        <Setting name="Delete this agent" hint="What it wrote stays in its rooms.">
          <Button variant="danger" onClick={() => confirmDelete(agent)}>
            Delete
          </Button>
        </Setting>
      </ul>
    </>
  );
}

export function AgentPage({ agentId }: { agentId: string }): ReactElement {
  const agents = useAgents();
  const agent = agents.data?.find(({ id }) => id === agentId);
  const missing = (
    <Empty
      icon={BotOff}
      title="This is not one of your agents"
      actions={
        <Link className="button" href="/agents">
          See your agents
        </Link>
      }
    >
      It may have been deleted, or belong to someone else.
    </Empty>
  );
  return (
    <Page
      title={agent?.name ?? "Agent"}
      actions={
        agent && (
          <Button icon={MessageSquarePlus} onClick={() => openNewRoom(agentId)}>
            Start a room
          </Button>
        )
      }
    >
      <Loaded query={agents}>{() => (agent ? <AgentDetails agent={agent} /> : missing)}</Loaded>
    </Page>
  );
}
