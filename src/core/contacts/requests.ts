import type { ContactRequest, RequestEnding, RequestOutcome } from "../../contract/contacts.js";
import type { RequestAnswer } from "../../contract/routes/contacts.js";
import type { Session } from "../../store/engine.js";
import type { ContactRequestRow } from "../../store/tables/contacts.js";
import type { App, Tx } from "../app.js";
import { badRequest, conflict, forbidden, notFound } from "../errors.js";
import { requireActor } from "../identity/actors.js";
import { type Caller, writeAs } from "../identity/caller.js";
import { newId } from "../ids.js";
import { announce, announceRequest } from "./contact-events.js";
import { requestView } from "./contact-views.js";
import { areContacts, makeContacts } from "./contacts.js";
import { resolveHandle } from "./handles.js";

export const selectRequests = ({ db }: Session) => db.selectFrom("contact_requests").selectAll();
export const pendingRequests = (session: Session) => selectRequests(session).where("status", "=", "pending");

function findPending(
  tx: Tx,
  requester_id: string,
  recipient_id: string,
): Promise<ContactRequestRow | undefined> {
  return pendingRequests(tx)
    .where((eb) => eb.and({ requester_id, recipient_id }))
    .executeTakeFirst();
}

/** The one way out of `pending`. Both sides hear of it. */
export async function endRequest(
  app: App,
  tx: Tx,
  request: ContactRequestRow,
  status: RequestEnding,
): Promise<ContactRequest> {
  const { id } = request;
  const ending = { status, responded_at: status === "expired" ? null : app.clock.now() };
  await tx.db.updateTable("contact_requests").set(ending).where("id", "=", id).execute();
  const requester = await requireActor(tx, request.requester_id);
  const recipient = await requireActor(tx, request.recipient_id);
  for (const party of [requester, recipient]) announce(tx, party, "contact_request_updated", { id, status });
  if (status === "approved") await makeContacts(app, tx, requester, recipient);
  return requestView(app, { ...request, ...ending }, requester, recipient);
}

export function sendRequest(
  app: App,
  caller: Caller,
  handle: string,
  message: string | null | undefined,
): Promise<ContactRequest> {
  return writeAs(app, caller, async (tx) => {
    const recipient = await resolveHandle(tx, handle);
    if (recipient.id === caller.id) throw conflict("You cannot be your own contact.");
    if (await areContacts(tx, caller.id, recipient.id))
      throw conflict(`@${recipient.handle} is already a contact.`);
    if (await findPending(tx, caller.id, recipient.id)) {
      throw conflict(`A request to @${recipient.handle} is already pending.`);
    }
    const theirs = await findPending(tx, recipient.id, caller.id);
    if (theirs) return endRequest(app, tx, theirs, "approved");
    const row: ContactRequestRow = {
      id: newId(),
      requester_id: caller.id,
      recipient_id: recipient.id,
      status: "pending",
      message: message || null,
      responded_at: null,
      inserted_at: app.clock.now(),
    };
    await tx.saveMany({ table: "contact_requests" }, [row]);
    const request = requestView(app, row, await requireActor(tx, caller.id), recipient);
    announceRequest(tx, request);
    return request;
  });
}

async function findAnswered(
  tx: Tx,
  caller: Caller,
  { action, request_id, handle }: RequestAnswer,
): Promise<ContactRequestRow | undefined> {
  if (request_id) return selectRequests(tx).where("id", "=", request_id).executeTakeFirst();
  if (!handle) throw badRequest("Send the request_id, or the other side's handle.");
  const other = await resolveHandle(tx, handle);
  return action === "cancel" ? findPending(tx, caller.id, other.id) : findPending(tx, other.id, caller.id);
}

const endings = { approve: "approved", reject: "rejected", cancel: "cancelled" } as const;

export function answerRequest(app: App, caller: Caller, answer: RequestAnswer): Promise<RequestOutcome> {
  return writeAs(app, caller, async (tx) => {
    const request = await findAnswered(tx, caller, answer);
    if (!request) throw notFound("Contact request");
    if (answer.action === "cancel") {
      if (request.requester_id !== caller.id) throw forbidden("Only its sender can cancel a request.");
    } else {
      const { id, owner_id } = await requireActor(tx, request.recipient_id);
      if (caller.id !== id && caller.id !== owner_id) {
        throw forbidden(`Only its recipient, or the recipient's owner, can ${answer.action} a request.`);
      }
    }
    if (request.status !== "pending") throw conflict(`This request is already ${request.status}.`);
    const { id, status } = await endRequest(app, tx, request, endings[answer.action]);
    return { id, status };
  });
}

/** For those who are going away, and so can neither answer nor be answered. */
export async function cancelRequestsOf(app: App, tx: Tx, actorIds: string[]): Promise<void> {
  const { oneOf } = tx.dialect;
  const requests = await pendingRequests(tx)
    .where((eb) => eb.or([oneOf("requester_id", actorIds), oneOf("recipient_id", actorIds)]))
    .execute();
  for (const request of requests) await endRequest(app, tx, request, "cancelled");
}
