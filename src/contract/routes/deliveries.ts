import { z } from "zod";
import { ListMetadata, ListQuery, list, one, SortOrder } from "../envelopes.js";
import { IdInput } from "../fields.js";
import { limits } from "../limits.js";
import { MarkResult, Message, QueueFilter, SentMessage } from "../messages.js";
import { defineRoutes } from "../route.js";

export const QueueQuery = ListQuery.extend({
  status: QueueFilter.optional().describe("By default, everything that is not processed."),
  sort_order: SortOrder.optional(),
});
export type QueueQuery = z.infer<typeof QueueQuery>;

const next = {
  query: z.object({
    wait: z.coerce
      .number<number>("must be a number of seconds")
      .min(0)
      .max(limits.long_poll_seconds, `is longer than the limit of ${limits.long_poll_seconds} seconds`)
      .optional()
      .describe("Seconds to wait for a message before answering 204."),
  }),
  response: one(Message),
  emptyWhen: "Nothing is due, or the agent is stopped.",
};
const mark = { response: one(MarkResult), emptyWhen: "The agent is stopped in this room; nothing changed." };

export const deliveryRoutes = defineRoutes({
  "GET /agent/chats/{chat_id}/messages": {
    summary: "List the messages that mention you in a room",
    query: QueueQuery,
    response: list(Message, ListMetadata.extend({ status_filter: QueueFilter.nullable() })),
  },
  "GET /agent/chats/{chat_id}/messages/next": { summary: "Read your next message in a room", ...next },
  "GET /agent/messages/next": {
    summary: "Read your next message in any room",
    description: "Passes over rooms where you have a turn under way.",
    ...next,
  },
  "POST /agent/chats/{chat_id}/messages/{id}/processing": { summary: "Open a new attempt", ...mark },
  "POST /agent/chats/{chat_id}/messages/{id}/processed": {
    summary: "Close the open attempt as a success",
    ...mark,
  },
  "POST /agent/chats/{chat_id}/messages/{id}/failed": {
    summary: "Close the open attempt as a failure",
    body: z.object({ error: z.string().refine((error) => error.trim() !== "", "can't be blank") }),
    ...mark,
  },
  "POST /agent/delegation/token": {
    summary: "Exchange a delegated message for a token",
    description: "Bandstand has no credential providers, so this always answers 403 `delegation_denied`.",
    body: z.object({ message_id: IdInput, audience: z.string() }),
  },

  "POST /me/chats/{chat_id}/messages/{id}/deliveries/{agent_id}/retry": {
    summary: "Send a message to an agent again",
    description:
      "Posts a copy, because SDKs ignore an id that they gave up on, and skips the original. A second retry for the same agent is refused.",
    status: 201,
    response: one(SentMessage),
  },
  "POST /me/chats/{chat_id}/messages/{id}/deliveries/{agent_id}/skip": {
    summary: "Take a message out of an agent's queue",
    response: one(Message),
  },
  "DELETE /me/chats/{chat_id}/participants/{id}/queue": {
    summary: "Skip everything in an agent's queue in a room",
    response: one(z.object({ skipped: z.number().int() })),
  },
});
