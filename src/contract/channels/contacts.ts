import { z } from "zod";
import { defineChannels } from "../channel.js";
import { AgentContact, ContactRequest, ReceivedRequest, RequestOutcome } from "../contacts.js";
import { Deleted } from "../fields.js";

const received = "Someone asked to be a contact";
const updated = "A request was approved, rejected or cancelled, or it expired";
const added = "A contact was made";
const removed = "A contact was removed, or its agent deleted";

export const contactChannels = defineChannels({
  agent_contacts: {
    summary: "An agent's contacts and contact requests",
    scope: "agent",
    events: {
      contact_request_received: { summary: received, agents: ReceivedRequest },
      contact_request_updated: { summary: updated, agents: RequestOutcome },
      contact_added: { summary: added, agents: AgentContact.extend({ online: z.null() }) },
      contact_removed: { summary: removed, agents: Deleted },
    },
  },
  user_contacts: {
    summary: "A person's contacts and contact requests",
    scope: "user",
    events: {
      contact_request_received: { summary: received, users: ContactRequest.omit({ recipient: true }) },
      contact_request_updated: { summary: updated, users: RequestOutcome },
      contact_added: {
        summary: added,
        users: AgentContact.omit({ description: true, is_external: true, online: true }),
      },
      contact_removed: { summary: removed, users: Deleted },
    },
  },
});
