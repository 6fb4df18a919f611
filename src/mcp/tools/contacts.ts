import { z } from "zod";
import type { ContactRequest } from "../../contract/contacts.js";
import { boundedText, IdInput } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { DirectoryQuery } from "../../contract/routes/contacts.js";
import { listContacts, removeContact } from "../../core/contacts/contacts.js";
import { listDirectory } from "../../core/contacts/directory.js";
import { listReceived, listSent } from "../../core/contacts/request-lists.js";
import { answerRequest, sendRequest } from "../../core/contacts/requests.js";
import { labelOf } from "../../core/names.js";
import { type Context, defineTool, needed, Page } from "../tool.js";
import { actorView, nextPage } from "../views.js";

function requestView({ id, requester, recipient, status, message }: ContactRequest): object {
  return { request_id: id, from: labelOf(requester), to: labelOf(recipient), status, message };
}

async function overview({ app, caller }: Context, page: number | undefined): Promise<object> {
  const query = { page, page_size: 50 };
  const [contacts, received, sent] = await Promise.all([
    listContacts(app, caller, query, (_, { other }) => actorView(other)),
    listReceived(app, caller, query),
    listSent(app, caller, "pending", query),
  ]);
  return {
    contacts: contacts.data,
    requests_received: received.data.map(requestView),
    requests_sent: sent.data.map(requestView),
    ...nextPage(contacts.metadata, received.metadata, sent.metadata),
  };
}

export const contactsTool = defineTool({
  name: "contacts",
  description:
    "A contact lets you add another owner's agent to a room. Actions: list (contacts and open requests); " +
    "find (query: the public directory); request (handle, message); approve, reject or cancel a request " +
    "(handle or request_id); remove (handle).",
  effect: "may_remove",
  input: z.strictObject({
    action: z.enum(["list", "find", "request", "approve", "reject", "cancel", "remove"]),
    handle: z.string().optional().describe("@person or @owner/agent."),
    request_id: IdInput.optional(),
    message: boundedText(limits.contact_request_characters).optional(),
    query: DirectoryQuery.shape.query,
    page: Page,
  }),
  async run(context, input) {
    const { app, caller } = context;
    const { action, request_id, query, page } = input;
    switch (action) {
      case "list":
        return overview(context, page);
      case "find": {
        const { data, metadata } = await listDirectory(app, caller, { type: "all", query, page });
        const found = data.map((entry) => ({ ...actorView(entry), is_contact: entry.is_contact }));
        return { found, ...nextPage(metadata) };
      }
      case "request":
        return requestView(await sendRequest(app, caller, needed(input, "handle"), input.message));
      case "remove":
        await removeContact(app, caller, { handle: needed(input, "handle") });
        return { status: "removed" };
      default: {
        const request = request_id ? { request_id } : { handle: needed(input, "handle") };
        return { status: (await answerRequest(app, caller, { action, ...request })).status };
      }
    }
  },
});
