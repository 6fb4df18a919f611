import type { ContactRequest } from "../../contract/contacts.js";
import type { ListQuery, PageMetadata } from "../../contract/envelopes.js";
import type { StatusFilter } from "../../contract/routes/contacts.js";
import type { App } from "../app.js";
import { loadNames } from "../identity/actors.js";
import type { Caller } from "../identity/caller.js";
import { numberedPage, type Page } from "../pagination.js";
import { requestView } from "./contact-views.js";
import { pendingRequests, selectRequests } from "./requests.js";

type RequestPage = Page<ContactRequest, PageMetadata>;

async function newestFirst(
  app: App,
  requests: ReturnType<typeof selectRequests>,
  query: ListQuery,
): Promise<RequestPage> {
  const { data: rows, metadata } = await numberedPage(requests.orderBy("id", "desc"), query);
  const names = await loadNames(
    app.reader,
    rows.flatMap((row) => [row.requester_id, row.recipient_id]),
  );
  const data = rows.flatMap((row) => {
    const [requester, recipient] = [names.get(row.requester_id), names.get(row.recipient_id)];
    // An agent may be deleted between the two reads.
    return requester && recipient ? requestView(app, row, requester, recipient) : [];
  });
  return { data, metadata };
}

/** The requests that the caller may answer: its own and, for a person, those to their agents. */
export function listReceived(app: App, caller: Caller, query: ListQuery): Promise<RequestPage> {
  const household = app.reader.db
    .selectFrom("actors")
    .select("id")
    .where((eb) => eb.or({ id: caller.id, owner_id: caller.id }));
  return newestFirst(app, pendingRequests(app.reader).where("recipient_id", "in", household), query);
}

export function listSent(
  app: App,
  caller: Caller,
  status: StatusFilter,
  query: ListQuery,
): Promise<RequestPage> {
  let sent = selectRequests(app.reader).where("requester_id", "=", caller.id);
  if (status !== "all") sent = sent.where("status", "=", status);
  // Band's agent SDKs cannot parse this status.
  if (caller.type === "Agent") sent = sent.where("status", "<>", "expired");
  return newestFirst(app, sent, query);
}
