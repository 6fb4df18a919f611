import { sql } from "kysely";
import type { DirectoryEntry } from "../../contract/contacts.js";
import type { PageMetadata } from "../../contract/envelopes.js";
import type { DirectoryQuery } from "../../contract/routes/contacts.js";
import type { App } from "../app.js";
import { tagsOf } from "../identity/actors.js";
import type { Caller } from "../identity/caller.js";
import { mapPage, numberedPage, type Page } from "../pagination.js";
import { fold } from "../search/words.js";
import { cardView } from "./contact-views.js";

/** A listing lets others find someone and ask to be their contact. It does not make them a peer. */
export async function listDirectory(
  app: App,
  caller: Caller,
  query: DirectoryQuery,
): Promise<Page<DirectoryEntry, PageMetadata>> {
  const { db, dialect } = app.reader;
  let listed = db.selectFrom("actors").where("listed", "=", sql.lit(1)).where("disabled_at", "is", null);
  if (query.type !== "all") listed = listed.where("type", "=", query.type);
  if (query.query) {
    const part = fold(query.query.trim());
    const texts = await listed.select(["id", "type", "handle", "name", "description", "tags"]).execute();
    const matching = texts.filter((actor) =>
      fold([`@${actor.handle}`, actor.name, actor.description, ...(tagsOf(actor) ?? [])].join("\n")).includes(
        part,
      ),
    );
    listed = listed.where(
      dialect.oneOf(
        "actors.id",
        matching.map(({ id }) => id),
      ),
    );
  }
  const entries = listed
    .leftJoin("contacts", (join) => join.onRef("contact_id", "=", "actors.id").on("actor_id", "=", caller.id))
    .selectAll("actors")
    .select("contacts.id as record_id");
  return mapPage(await numberedPage(entries.orderBy("handle"), query), (actor) => ({
    ...cardView(app, actor),
    type: actor.type,
    is_contact: actor.record_id !== null,
  }));
}
