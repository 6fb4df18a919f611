import { type Expression, type ExpressionBuilder, type SqlBool, sql } from "kysely";
import type { PageMetadata } from "../../contract/envelopes.js";
import type { Peer } from "../../contract/identity.js";
import type { PeerQuery } from "../../contract/routes/identity.js";
import type { Session } from "../../store/engine.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { Tables } from "../../store/tables/index.js";
import type { App } from "../app.js";
import { mapPage, numberedPage, type Page } from "../pagination.js";
import { findSeat } from "../rooms/seat.js";
import { avatarUrl, requireActor, tagsOf } from "./actors.js";
import type { Caller } from "./caller.js";

type Actors = ExpressionBuilder<Tables, "actors">;

/** Peers without a contact: the workspace's people, shared agents, and one's own or sibling agents. */
function inRegistry(eb: Actors, viewer: ActorRow): Expression<SqlBool> {
  const household = viewer.registry_access ? [eb("actors.owner_id", "=", viewer.owner_id ?? viewer.id)] : [];
  return eb.or([eb("actors.type", "=", "User"), eb("actors.shared", "=", 1), ...household]);
}

function isContact(eb: Actors, viewer: ActorRow): Expression<SqlBool> {
  const contacts = eb.selectFrom("contacts").select("contact_id").where("actor_id", "=", viewer.id);
  return eb("actors.id", "in", contacts);
}

function isPeerOf(eb: Actors, viewer: ActorRow): Expression<SqlBool> {
  return eb.and([
    eb("actors.origin", "=", "local"),
    eb("actors.disabled_at", "is", null),
    eb("actors.id", "<>", viewer.id),
    eb.or([inRegistry(eb, viewer), isContact(eb, viewer)]),
  ]);
}

/** Peers are those whom an actor may add to a room. */
export async function isPeer(session: Session, viewerId: string, otherId: string): Promise<boolean> {
  const viewer = await requireActor(session, viewerId);
  const other = session.db.selectFrom("actors").select("id").where("id", "=", otherId);
  return (await other.where((eb) => isPeerOf(eb, viewer)).executeTakeFirst()) !== undefined;
}

const asFlag = (test: Expression<SqlBool>) => sql<number>`case when ${test} then 1 else 0 end`;

export async function listPeers(
  app: App,
  caller: Caller,
  query: PeerQuery,
): Promise<Page<Peer, PageMetadata>> {
  const { db } = app.reader;
  const viewer = await requireActor(app.reader, caller.id);
  let peers = db
    .selectFrom("actors")
    .selectAll()
    .select((eb) => [
      asFlag(inRegistry(eb, viewer)).as("in_registry"),
      asFlag(isContact(eb, viewer)).as("is_contact"),
    ])
    .where((eb) => isPeerOf(eb, viewer));
  if (query.type) peers = peers.where("type", "=", query.type);
  // For an outsider the filter does nothing: it would reveal who is in the room.
  if (query.not_in_chat && (await findSeat(app.reader, caller.id, query.not_in_chat))) {
    const present = db.selectFrom("participants").select("actor_id").where("room_id", "=", query.not_in_chat);
    peers = peers.where("id", "not in", present);
  }
  const page = await numberedPage(peers.orderBy("in_registry", "desc").orderBy("handle"), query);
  return mapPage(page, (peer) => ({
    id: peer.id,
    type: peer.type,
    handle: peer.handle as string,
    name: peer.name,
    description: peer.description,
    source: peer.in_registry ? "registry" : "contact",
    is_contact: peer.is_contact === 1,
    is_external: peer.type === "Agent" ? true : null,
    listed_in_directory: peer.listed === 1,
    tags: tagsOf(peer),
    avatar_url: avatarUrl(app, peer),
  }));
}
