import type { Payloads } from "../../contract/channels/index.js";
import type { ContactRequest } from "../../contract/contacts.js";
import type { App, Tx } from "../app.js";
import { pushEvent } from "../events.js";
import type { ActorName } from "../identity/actors.js";
import { agentContactView, type Contact, receivedView } from "./contact-views.js";

type Listener = Pick<ActorName, "id" | "type">;

export function announceRequest(tx: Tx, request: ContactRequest): void {
  const { recipient, ...users } = request;
  tx.publish(
    request.recipient_type === "User"
      ? pushEvent("user_contacts", recipient.id, "contact_request_received", { users })
      : pushEvent("agent_contacts", recipient.id, "contact_request_received", {
          agents: receivedView(request),
        }),
  );
}

export function announceContact(app: App, tx: Tx, to: Listener, contact: Contact): void {
  const view = agentContactView(app, contact);
  const { description: _description, is_external: _isExternal, ...users } = view;
  tx.publish(
    to.type === "User"
      ? pushEvent("user_contacts", to.id, "contact_added", { users })
      : pushEvent("agent_contacts", to.id, "contact_added", { agents: { ...view, online: null } }),
  );
}

/** For the events whose payload is the same on both channels. */
export function announce<Event extends "contact_request_updated" | "contact_removed">(
  tx: Tx,
  to: Listener,
  event: Event,
  payload: Payloads<"user_contacts", Event>[keyof Payloads<"user_contacts", Event>],
): void {
  const topic = `${to.type === "User" ? "user" : "agent"}_contacts:${to.id}`;
  tx.publish({ kind: "push", topic, event, users: payload, agents: payload });
}
