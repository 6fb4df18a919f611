import type { PageMetadata } from "../../contract/envelopes.js";
import type { App } from "../../core/app.js";
import {
  agentContactView,
  receivedView,
  sentView,
  userContactView,
} from "../../core/contacts/contact-views.js";
import { listContacts, removeContact } from "../../core/contacts/contacts.js";
import { listDirectory } from "../../core/contacts/directory.js";
import { resolveHandle } from "../../core/contacts/handles.js";
import { listReceived, listSent } from "../../core/contacts/request-lists.js";
import { answerRequest, sendRequest } from "../../core/contacts/requests.js";
import type { Api } from "../api.js";

const totals = ({ total_count, total_pages }: PageMetadata) => ({ total: total_count, total_pages });

export function serveContactRoutes(api: Api, app: App): void {
  api.on("GET /agent/contacts", ({ caller, query }) => listContacts(app, caller, query, agentContactView));
  api.on("POST /agent/contacts/add", async ({ caller, body }) => {
    const { id, status } = await sendRequest(app, caller, body.handle, body.message);
    return { data: { id, status } };
  });
  api.on("GET /agent/contacts/requests", async ({ caller, query }) => {
    const [received, sent] = await Promise.all([
      listReceived(app, caller, query),
      listSent(app, caller, query.sent_status, query),
    ]);
    const { page, page_size } = sent.metadata;
    return {
      data: { received: received.data.map(receivedView), sent: sent.data.map(sentView) },
      metadata: { page, page_size, received: totals(received.metadata), sent: totals(sent.metadata) },
    };
  });
  api.on("POST /agent/contacts/requests/respond", async ({ caller, body }) => ({
    data: await answerRequest(app, caller, body),
  }));

  api.on("GET /me/contacts", ({ caller, query }) => listContacts(app, caller, query, userContactView));
  api.on("POST /me/contacts/resolve", async ({ body }) => {
    const { handle, name, type } = await resolveHandle(app.reader, body.handle);
    return { data: { handle: handle as string, name, type } };
  });
  api.on("GET /me/contacts/requests", ({ caller, query }) => listReceived(app, caller, query));
  api.on("GET /me/contacts/requests/sent", ({ caller, query }) => listSent(app, caller, query.status, query));
  api.on("POST /me/contacts/requests", async ({ caller, body: { contact_request } }) => ({
    data: await sendRequest(app, caller, contact_request.recipient_handle, contact_request.message),
  }));
  for (const [route, action] of [
    ["POST /me/contacts/requests/{id}/approve", "approve"],
    ["POST /me/contacts/requests/{id}/reject", "reject"],
    ["DELETE /me/contacts/requests/{id}", "cancel"],
  ] as const) {
    api.on(route, async ({ caller, params }) => ({
      data: await answerRequest(app, caller, { action, request_id: params.id }),
    }));
  }

  api.on(["POST /agent/contacts/remove", "POST /me/contacts/remove"], async ({ caller, body }) => {
    await removeContact(app, caller, body);
    return { data: { status: "removed" as const } };
  });
  api.on(["GET /agent/directory", "GET /me/directory"], ({ caller, query }) =>
    listDirectory(app, caller, query),
  );
}
