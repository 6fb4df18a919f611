import type { AgentIdentity, OwnedAgent } from "../../contract/identity.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App } from "../app.js";
import { iso } from "../clock.js";
import { avatarUrl } from "./actors.js";

function agentFields(app: App, agent: ActorRow): Omit<AgentIdentity, "owner_uuid" | "feature_flags"> {
  return {
    id: agent.id,
    name: agent.name,
    handle: agent.handle as string,
    description: agent.description,
    tags: JSON.parse(agent.tags),
    listed_in_directory: agent.listed === 1,
    avatar_url: avatarUrl(app, agent),
    inserted_at: iso(agent.inserted_at),
    updated_at: iso(agent.updated_at),
  };
}

export function agentIdentityView(app: App, agent: ActorRow): AgentIdentity {
  return {
    ...agentFields(app, agent),
    owner_uuid: agent.owner_id as string,
    // Band's Python SDK hides its file tools without this flag.
    feature_flags: { ff_file_transfer: true },
  };
}

export function ownedAgentView(app: App, agent: ActorRow, online: boolean): OwnedAgent {
  const fields = agentFields(app, agent);
  return {
    ...fields,
    owner_id: agent.owner_id as string,
    slug: fields.handle.slice(fields.handle.indexOf("/") + 1),
    is_external: true,
    registry_access: agent.registry_access === 1,
    shared_with_organization: agent.shared === 1,
    online,
  };
}
