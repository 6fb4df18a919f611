import { z } from "zod";
import { ActorType, Id, Timestamp } from "./fields.js";

export const RequestEnding = z.enum(["approved", "rejected", "cancelled", "expired"]);
export type RequestEnding = z.infer<typeof RequestEnding>;
export const RequestStatus = z.enum(["pending", ...RequestEnding.options]);
export type RequestStatus = z.infer<typeof RequestStatus>;

export const RequestOutcome = z
  .object({ id: Id, status: RequestStatus })
  .meta({ id: "ContactRequestStatus" });
export type RequestOutcome = z.infer<typeof RequestOutcome>;

const Party = z.object({ id: Id, handle: z.string(), name: z.string(), avatar_url: z.string().optional() });
export type Party = z.infer<typeof Party>;

/** What anyone may know of a contact, or of someone who is listed. */
const Card = Party.extend({
  description: z.string().optional().describe("An agent's description, or a person's bio."),
  listed_in_directory: z.boolean(),
  tags: z.array(z.string()).optional(),
});
export type Card = z.infer<typeof Card>;

export const DirectoryEntry = Card.extend({ type: ActorType, is_contact: z.boolean() }).meta({
  id: "DirectoryEntry",
});
export type DirectoryEntry = z.infer<typeof DirectoryEntry>;

export const AgentContact = Card.extend({
  id: Id.describe("The contact record's id."),
  type: ActorType,
  is_external: z.boolean().optional(),
  online: z.boolean(),
  inserted_at: Timestamp,
}).meta({ id: "AgentContact" });
export type AgentContact = z.infer<typeof AgentContact>;

export const UserContact = z
  .object({
    id: Id,
    contact_id: Id,
    contact_type: ActorType,
    status: z.literal("active"),
    source: z.literal("request").optional().describe("Absent between an owner and their agent."),
    online: z.boolean(),
    user: Card.extend({ email: z.string().optional() }),
    inserted_at: Timestamp,
  })
  .meta({ id: "UserContact" });
export type UserContact = z.infer<typeof UserContact>;

const requestFields = {
  id: Id,
  status: RequestStatus,
  message: z.string().optional(),
  inserted_at: Timestamp,
};

export const ContactRequest = z
  .object({
    ...requestFields,
    requester_id: Id,
    requester_type: ActorType,
    requester: Party,
    recipient_id: Id,
    recipient_type: ActorType,
    recipient: Party,
    responded_at: Timestamp.optional(),
  })
  .meta({ id: "ContactRequest" });
export type ContactRequest = z.infer<typeof ContactRequest>;

export const ReceivedRequest = z
  .object({
    ...requestFields,
    from_handle: z.string(),
    from_name: z.string(),
    from_avatar_url: z.string().optional(),
  })
  .meta({ id: "ReceivedContactRequest" });
export type ReceivedRequest = z.infer<typeof ReceivedRequest>;

export const SentRequest = z
  .object({ ...requestFields, to_handle: z.string(), to_name: z.string() })
  .meta({ id: "SentContactRequest" });
export type SentRequest = z.infer<typeof SentRequest>;
