import { z } from "zod";
import { ListMetadata, ListQuery, list, one, PageMetadata, PageQuery, SortOrder } from "../envelopes.js";
import { ActorType, BooleanParam, Id, IdInput } from "../fields.js";
import {
  AgentIdentity,
  AgentWithKey,
  NewAgent,
  OwnedAgent,
  Peer,
  Profile,
  ProfileChanges,
} from "../identity.js";
import { defineRoutes, onBothApis } from "../route.js";

export const AgentListQuery = ListQuery.extend({
  name: z.string().optional().describe("Part of the name, in any letter case."),
  is_external: BooleanParam.optional(),
  listed_in_directory: BooleanParam.optional(),
  sort: z.enum(["name", "inserted_at", "updated_at"]).default("inserted_at"),
  order: SortOrder.optional(),
});
export type AgentListQuery = z.infer<typeof AgentListQuery>;

export const PeerQuery = PageQuery.extend({
  not_in_chat: IdInput.optional().describe("Leave out this room's participants."),
  type: ActorType.optional(),
});
export type PeerQuery = z.infer<typeof PeerQuery>;

const Option = z.object({ label: z.string(), param: z.string() });

export const identityRoutes = defineRoutes({
  "GET /agent/me": { summary: "Read the calling agent", response: one(AgentIdentity) },
  "GET /me/profile": {
    summary: "Read your profile",
    at: ["/api/v1/me/profile", "/api/v1/me"],
    response: one(Profile),
  },
  "PUT /me/profile": {
    summary: "Change your profile",
    body: z.object({ user: ProfileChanges }),
    response: one(Profile),
  },
  "POST /me/agents/register": {
    summary: "Register an agent",
    description: "The reply holds the agent's key, which cannot be read again.",
    body: z.object({ agent: NewAgent }),
    status: 201,
    response: one(AgentWithKey),
  },
  "GET /me/agents": {
    summary: "List your agents",
    query: AgentListQuery,
    response: list(
      OwnedAgent,
      ListMetadata.extend({
        available_filters: z.array(Option.extend({ type: z.string() })),
        sortable_fields: z.array(Option),
      }),
    ),
  },
  "DELETE /me/agents/{id}": {
    summary: "Delete one of your agents",
    query: z.object({
      force: BooleanParam.optional().describe("Needed once the agent has worked on a message."),
    }),
    response: one(
      z.object({
        id: Id,
        name: z.string(),
        description: z.string().nullable(),
        executions_deleted: z.number().int(),
      }),
    ),
  },
  ...onBothApis("GET", "/peers", {
    summary: "List those whom you may add to a room",
    query: PeerQuery,
    response: list(Peer, PageMetadata),
  }),
});
