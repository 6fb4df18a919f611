import { z } from "zod";
import { ListMetadata, ListQuery, list, one } from "../envelopes.js";
import { Deleted, IdInput } from "../fields.js";
import { InboxItem, InboxKind } from "../inbox.js";
import { SentMessage, TextContent } from "../messages.js";
import { RoomSettings, RoomSettingsChanges } from "../room-settings.js";
import { defineRoutes, onBothApis } from "../route.js";
import { AgentStatus, AgentTotals, RoomSupervision } from "../status.js";

export const InboxQuery = ListQuery.extend({ kind: InboxKind.optional(), chat_room_id: IdInput.optional() });
export type InboxQuery = z.infer<typeof InboxQuery>;

export const supervisionRoutes = defineRoutes({
  "GET /me/inbox": {
    summary: "List what needs you, across rooms",
    description: "Newest first, 100 to a page. Includes your agents' rooms that have no person in them.",
    query: InboxQuery,
    response: list(InboxItem, ListMetadata),
  },
  "POST /me/inbox/{id}/dismiss": {
    summary: "Take an item out of your inbox",
    description: "Other people keep it, and its cause is left as it is.",
    response: one(Deleted),
  },
  "POST /me/inbox/{id}/answer": {
    summary: "Answer an attention item",
    description: "Sends text that mentions the agent and resolves its question. Needs no seat in the room.",
    body: z.object({ message: z.object({ content: TextContent }) }),
    status: 201,
    response: one(SentMessage),
  },
  "POST /me/chats/{id}/release": {
    summary: "Release the wake-ups that the loop guard holds in a room",
    description: "Answers 409 `budget_spent` while a budget holds them too.",
    response: one(z.object({ released: z.number().int() })),
  },
  "GET /me/chats/{id}/status": {
    summary: "Tell why each agent in a room is, or is not, answering",
    response: one(RoomSupervision),
  },
  "GET /me/agents/{id}/status": {
    summary: "Tell why your agent is, or is not, answering in each of its rooms",
    description: "Newest room first. `metadata.usage` is the agent's total over all rooms.",
    query: ListQuery,
    response: list(AgentStatus, ListMetadata.extend(AgentTotals.shape)),
  },
  ...onBothApis("GET", "/chats/{id}/settings", {
    summary: "Read a room's settings",
    response: one(RoomSettings),
  }),
  ...onBothApis("PATCH", "/chats/{id}/settings", {
    summary: "Change the settings of a room that you own",
    description:
      "An agent cannot change what a person set, turn off the loop guard, or open a transcript that has text.",
    body: z.object({ settings: RoomSettingsChanges }),
    response: one(RoomSettings),
  }),
});
