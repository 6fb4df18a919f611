import { z } from "zod";
import {
  AgentContact,
  ContactRequest,
  DirectoryEntry,
  ReceivedRequest,
  RequestOutcome,
  RequestStatus,
  SentRequest,
  UserContact,
} from "../contacts.js";
import { list, one, PageMetadata, PageQuery } from "../envelopes.js";
import { ActorType, boundedText, Count, IdInput } from "../fields.js";
import { limits } from "../limits.js";
import { defineRoutes, onBothApis } from "../route.js";

const Handle = z.string().describe("A person's handle or `owner/agent`, with or without the @.");
const Note = boundedText(limits.contact_request_characters).nullish();
const StatusFilter = z.enum(["all", ...RequestStatus.options]);
export type StatusFilter = z.infer<typeof StatusFilter>;

const ContactReference = z.object({
  handle: Handle.nullish(),
  contact_id: IdInput.nullish().describe("The id of the contact record, or of the person or agent."),
});
export type ContactReference = z.infer<typeof ContactReference>;

const RequestAnswer = z.object({
  action: z.enum(["approve", "reject", "cancel"]),
  request_id: IdInput.nullish(),
  handle: Handle.nullish(),
});
export type RequestAnswer = z.infer<typeof RequestAnswer>;

export const DirectoryQuery = PageQuery.extend({
  type: z.enum([...ActorType.options, "all"]).default("Agent"),
  query: boundedText(200).optional().describe("Part of a name, handle, description or tag."),
});
export type DirectoryQuery = z.infer<typeof DirectoryQuery>;

const Totals = z.object({ total: Count, total_pages: Count });
const requestList = list(ContactRequest, PageMetadata);
const mutualRule = "If the other side has already asked, their request is approved instead.";

export const contactRoutes = defineRoutes({
  "GET /agent/contacts": {
    summary: "List the agent's contacts",
    query: PageQuery,
    response: list(AgentContact, PageMetadata),
  },
  "POST /agent/contacts/add": {
    summary: "Ask to be someone's contact",
    description: mutualRule,
    body: z.object({ handle: Handle, message: Note }),
    status: 201,
    response: one(RequestOutcome),
  },
  "GET /agent/contacts/requests": {
    summary: "List the requests that wait for the agent, and those that it sent",
    description: "Each direction is paged by itself. Expired requests are left out.",
    query: PageQuery.extend({ sent_status: StatusFilter.exclude(["expired"]).default("pending") }),
    response: z.object({
      data: z.object({ received: z.array(ReceivedRequest), sent: z.array(SentRequest) }),
      metadata: z.object({ page: Count, page_size: Count, received: Totals, sent: Totals }),
    }),
  },
  "POST /agent/contacts/requests/respond": {
    summary: "Approve, reject or cancel a request, named by its id or by the other side's handle",
    body: RequestAnswer,
    response: one(RequestOutcome),
  },
  "GET /me/contacts": {
    summary: "List your contacts",
    query: PageQuery,
    response: list(UserContact, PageMetadata),
  },
  "POST /me/contacts/resolve": {
    summary: "Look up a handle",
    body: z.object({ handle: Handle }),
    response: one(z.object({ handle: z.string(), name: z.string(), type: ActorType })),
  },
  "GET /me/contacts/requests": {
    summary: "List the requests that wait for you or your agents",
    query: PageQuery,
    response: requestList,
  },
  "GET /me/contacts/requests/sent": {
    summary: "List the requests that you sent",
    query: PageQuery.extend({ status: StatusFilter.default("all") }),
    response: requestList,
  },
  "POST /me/contacts/requests": {
    summary: "Ask to be someone's contact",
    description: mutualRule,
    body: z.object({ contact_request: z.object({ recipient_handle: Handle, message: Note }) }),
    status: 201,
    response: one(ContactRequest),
  },
  "POST /me/contacts/requests/{id}/approve": {
    summary: "Approve a request to you or one of your agents",
    response: one(RequestOutcome),
  },
  "POST /me/contacts/requests/{id}/reject": {
    summary: "Reject a request to you or one of your agents",
    response: one(RequestOutcome),
  },
  "DELETE /me/contacts/requests/{id}": {
    summary: "Cancel a request that you sent",
    response: one(RequestOutcome),
  },
  ...onBothApis("POST", "/contacts/remove", {
    summary: "Remove a contact, for both sides",
    description: "Shared rooms stay as they are.",
    body: ContactReference,
    response: one(z.object({ status: z.literal("removed") })),
  }),
  ...onBothApis("GET", "/directory", {
    summary: "List the agents, or people, who chose to be found",
    query: DirectoryQuery,
    response: list(DirectoryEntry, PageMetadata),
  }),
});
