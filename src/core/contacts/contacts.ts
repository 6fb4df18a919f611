import type { ListQuery, PageMetadata } from "../../contract/envelopes.js";
import type { ContactReference } from "../../contract/routes/contacts.js";
import type { Session } from "../../store/engine.js";
import type { ActorRow, ContactRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { badRequest, notFound } from "../errors.js";
import { type ActorName, loadNames } from "../identity/actors.js";
import { type Caller, writeAs } from "../identity/caller.js";
import { onlineAmong } from "../identity/presence.js";
import { newId } from "../ids.js";
import { mapPage, numberedPage, type Page } from "../pagination.js";
import { announce, announceContact } from "./contact-events.js";
import type { Contact } from "./contact-views.js";
import { resolveHandle } from "./handles.js";

const recordsOf = ({ db }: Session, actorId: string) =>
  db.selectFrom("contacts").select("contact_id").where("actor_id", "=", actorId);

export async function areContacts(session: Session, oneId: string, otherId: string): Promise<boolean> {
  return (await recordsOf(session, oneId).where("contact_id", "=", otherId).executeTakeFirst()) !== undefined;
}

/** Gives each side a record of its own. */
export async function makeContacts(app: App, tx: Tx, first: ActorRow, second: ActorRow): Promise<void> {
  for (const [holder, other] of [
    [first, second],
    [second, first],
  ] as const) {
    const record = { id: newId(), actor_id: holder.id, contact_id: other.id, inserted_at: app.clock.now() };
    await tx.saveMany({ table: "contacts" }, [record]);
    announceContact(app, tx, holder, { record, other });
  }
}

/** Ends an actor's contact with one other or, without `otherId`, with everyone. */
export async function endContacts(tx: Tx, actorId: string, otherId?: string): Promise<void> {
  const other = (column: string): object => (otherId ? { [column]: otherId } : {});
  const removed = await tx.db
    .deleteFrom("contacts")
    .where((eb) =>
      eb.or([
        eb.and({ actor_id: actorId, ...other("contact_id") }),
        eb.and({ contact_id: actorId, ...other("actor_id") }),
      ]),
    )
    .returning(["id", "actor_id"])
    .execute();
  const holders = await loadNames(
    tx,
    removed.map(({ actor_id }) => actor_id),
  );
  for (const { id, actor_id } of removed) {
    announce(tx, holders.get(actor_id) as ActorName, "contact_removed", { id });
  }
}

export function removeContact(
  app: App,
  caller: Caller,
  { contact_id, handle }: ContactReference,
): Promise<void> {
  return writeAs(app, caller, async (tx) => {
    const id = contact_id ?? (handle ? (await resolveHandle(tx, handle)).id : undefined);
    if (!id) throw badRequest("Send the contact's handle or contact_id.");
    const record = await recordsOf(tx, caller.id)
      .where((eb) => eb.or([eb("id", "=", id), eb("contact_id", "=", id)]))
      .executeTakeFirst();
    if (!record) throw notFound("Contact");
    await endContacts(tx, caller.id, record.contact_id);
  });
}

/** A disabled contact is left out, and comes back if they are enabled again. */
export async function listContacts<View>(
  app: App,
  caller: Caller,
  query: ListQuery,
  view: (app: App, contact: Contact) => View,
): Promise<Page<View & { online: boolean }, PageMetadata>> {
  const contacts = app.reader.db
    .selectFrom("contacts")
    .innerJoin("actors", "actors.id", "contacts.contact_id")
    .selectAll("actors")
    .select(["contacts.id as record_id", "contacts.inserted_at as since"])
    .where("actor_id", "=", caller.id)
    .where("disabled_at", "is", null);
  const page = await numberedPage(contacts.orderBy("handle"), query);
  const online = await onlineAmong(app.reader, page.data);
  return mapPage(page, ({ record_id, since, ...other }) => {
    const record: ContactRow = {
      id: record_id,
      actor_id: caller.id,
      contact_id: other.id,
      inserted_at: since,
    };
    return { ...view(app, { record, other }), online: online.has(other.id) };
  });
}
