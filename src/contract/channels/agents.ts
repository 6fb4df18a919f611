import { z } from "zod";
import { defineChannels } from "../channel.js";
import { Control } from "../executions.js";
import { Deleted } from "../fields.js";
import { OwnedAgent } from "../identity.js";
import { Message } from "../messages.js";

export const Supersede = z
  .object({
    reason: z.literal("session.already_connected"),
    message: z.string(),
    retryable: z.literal(false),
    retry_after: z.number().int().nullable(),
    target_socket_id: z.string(),
    correlation_id: z.string(),
  })
  .meta({ id: "Supersede" });
export type Supersede = z.infer<typeof Supersede>;

export const agentChannels = defineChannels({
  agent_control: {
    summary: "Orders to one agent",
    scope: "agent",
    events: {
      supersede: { summary: "A newer socket took over; close code 1001 follows", agents: Supersede },
      "agent.control": { summary: "Stop, play or interrupt", agents: Control },
    },
  },
  agent_inbox: {
    summary: "Every unfinished mention of one agent, from all its rooms",
    scope: "agent",
    events: {
      message_created: {
        summary: "The backlog, oldest first, then new mentions and retries as they fall due",
        agents: Message,
      },
    },
  },
  user_agents: {
    summary: "The agents that a person owns",
    scope: "user",
    events: {
      agent_created: { summary: "An agent was registered", users: OwnedAgent },
      agent_updated: { summary: "An agent was edited, connected or disconnected", users: OwnedAgent },
      agent_deleted: { summary: "An agent was deleted", users: Deleted },
    },
  },
  tasks: { summary: "Joined by Band's Python SDK; nothing is pushed on it", scope: "user", events: {} },
});
