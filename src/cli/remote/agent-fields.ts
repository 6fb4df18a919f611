import type { AgentChanges, NewAgent } from "../../contract/identity.js";

/** An agent's fields as flags and team files name them. */
export interface AgentFields {
  description?: string | null | undefined;
  tags?: string[] | null | undefined;
  shared?: boolean | null | undefined;
  listed?: boolean | null | undefined;
}

export function agentChanges({ description, tags, shared, listed }: AgentFields): AgentChanges {
  return {
    description: description ?? undefined,
    tags: tags ?? undefined,
    shared_with_organization: shared ?? undefined,
    listed_in_directory: listed ?? undefined,
  };
}

/** The server wants a description, which a person at a terminal need not give. */
export function newAgent(name: string, changes: AgentChanges): NewAgent {
  return { ...changes, name, description: changes.description ?? `An agent called ${name}` };
}
