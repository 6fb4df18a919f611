import { z } from "zod";
import { ListMetadata, ListQuery, list, one, SortOrder } from "../envelopes.js";
import { Deleted, IdInput, TimeInput } from "../fields.js";
import {
  HistoryRow,
  Message,
  NewEvent,
  NewMessage,
  PostedEvent,
  PostedEventType,
  SentMessage,
  TextContent,
} from "../messages.js";
import { defineRoutes, onBothApis } from "../route.js";

export const HistoryQuery = ListQuery.extend({
  message_type: z.enum(["text", ...PostedEventType.options]).optional(),
  since: TimeInput.optional().describe("Only rows after this time."),
  include: z.literal("system").optional().describe("Add the server's `participant` and `system` events."),
  sort_order: SortOrder.optional().describe("Newest first by default."),
  from: IdInput.optional().describe("Start at this row, and go on in the sort order."),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

export const ContextQuery = ListQuery.extend({
  sort_order: SortOrder.optional().describe("Oldest first by default."),
  from: HistoryQuery.shape.from,
});
export type ContextQuery = z.infer<typeof ContextQuery>;

const post = {
  headers: { "Idempotency-Key": "A repeat within 24 hours gets the first reply and posts nothing." },
  status: 201,
} as const;
const examples = [{ message: { content: "@alice/bot Review this", mentions: [{ handle: "alice/bot" }] } }];
const send = {
  ...post,
  body: z.object({ message: NewMessage }).meta({ examples }),
  response: one(SentMessage),
};
const context = {
  query: ContextQuery,
  response: list(HistoryRow, ListMetadata).extend({ meta: ListMetadata }),
};

export const messageRoutes = defineRoutes({
  ...onBothApis("POST", "/chats/{chat_id}/messages", {
    summary: "Send text that mentions at least one participant",
    ...send,
  }),
  ...onBothApis("POST", "/chats/{chat_id}/notes", {
    summary: "Send text that wakes nobody",
    description: "Every entry in `mentions` is stored as a reference.",
    ...send,
  }),
  ...onBothApis("POST", "/chats/{chat_id}/events", {
    summary: "Post an event, which wakes nobody",
    ...post,
    body: z.object({ event: NewEvent }),
    response: one(PostedEvent),
  }),
  "GET /me/chats/{chat_id}/messages": {
    summary: "Read a room's history",
    query: HistoryQuery,
    response: list(HistoryRow, ListMetadata),
  },
  "GET /me/chats/{chat_id}/messages/{id}": {
    summary: "Read one message or event",
    response: one(HistoryRow),
  },
  "PATCH /me/chats/{chat_id}/messages/{id}": {
    summary: "Edit a message that you sent",
    description: "Its mentions stay as they are, and nobody is woken again.",
    body: z.object({ message: z.object({ content: TextContent }) }),
    response: one(Message),
  },
  "DELETE /me/chats/{chat_id}/messages/{id}": {
    summary: "Delete a message or event",
    description: "For its sender, and for the room's owners and admins.",
    response: one(Deleted),
  },
  "GET /agent/chats/{chat_id}/context": {
    summary: "Read what you sent in a room and the text that mentions you",
    description: "Also holds pinned messages, and all text where the room's transcript is open.",
    ...context,
  },
  "GET /me/chats/{chat_id}/participants/{id}/context": {
    summary: "Read a room as one of its agents sees it",
    ...context,
  },
  ...onBothApis("GET", "/chats/{chat_id}/pins", {
    summary: "List a room's pinned messages",
    response: one(z.array(HistoryRow)),
  }),
  ...onBothApis("PUT", "/chats/{chat_id}/pins/{id}", {
    summary: "Pin a message, for every agent in a room that you own to read",
    response: one(Message),
  }),
  ...onBothApis("DELETE", "/chats/{chat_id}/pins/{id}", {
    summary: "Unpin a message",
    response: one(Message),
  }),
});
