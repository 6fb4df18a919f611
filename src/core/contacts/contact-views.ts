import type {
  AgentContact,
  Card,
  ContactRequest,
  Party,
  ReceivedRequest,
  SentRequest,
  UserContact,
} from "../../contract/contacts.js";
import type { ContactRequestRow } from "../../store/tables/contacts.js";
import type { ActorRow, ContactRow } from "../../store/tables/identity.js";
import type { App } from "../app.js";
import { iso } from "../clock.js";
import { type ActorName, avatarUrl, tagsOf } from "../identity/actors.js";

/** One side's record, with the person or agent on the other side. */
export interface Contact {
  record: ContactRow;
  other: ActorRow;
}

function partyView(app: App, actor: ActorName): Party {
  return {
    id: actor.id,
    handle: actor.handle as string,
    name: actor.name,
    avatar_url: avatarUrl(app, actor),
  };
}

export function cardView(app: App, actor: ActorRow): Card {
  return {
    ...partyView(app, actor),
    description: actor.description ?? undefined,
    listed_in_directory: actor.listed === 1,
    tags: tagsOf(actor),
  };
}

export function agentContactView(app: App, { record, other }: Contact): Omit<AgentContact, "online"> {
  return {
    ...cardView(app, other),
    id: record.id,
    type: other.type,
    is_external: other.type === "Agent" || undefined,
    inserted_at: iso(record.inserted_at),
  };
}

export function userContactView(app: App, { record, other }: Contact): Omit<UserContact, "online"> {
  return {
    id: record.id,
    contact_id: other.id,
    contact_type: other.type,
    status: "active",
    source: other.owner_id === record.actor_id ? undefined : "request",
    user: { ...cardView(app, other), email: other.email ?? undefined },
    inserted_at: iso(record.inserted_at),
  };
}

export function requestView(
  app: App,
  row: ContactRequestRow,
  requester: ActorName,
  recipient: ActorName,
): ContactRequest {
  return {
    id: row.id,
    status: row.status,
    message: row.message ?? undefined,
    requester_id: requester.id,
    requester_type: requester.type,
    requester: partyView(app, requester),
    recipient_id: recipient.id,
    recipient_type: recipient.type,
    recipient: partyView(app, recipient),
    responded_at: iso(row.responded_at) ?? undefined,
    inserted_at: iso(row.inserted_at),
  };
}

export function receivedView({
  id,
  status,
  message,
  inserted_at,
  requester,
}: ContactRequest): ReceivedRequest {
  const { handle: from_handle, name: from_name, avatar_url: from_avatar_url } = requester;
  return { id, status, message, inserted_at, from_handle, from_name, from_avatar_url };
}

export function sentView({ id, status, message, inserted_at, recipient }: ContactRequest): SentRequest {
  return { id, status, message, inserted_at, to_handle: recipient.handle, to_name: recipient.name };
}
