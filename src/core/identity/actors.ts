import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { ActorRow, Flag } from "../../store/tables/identity.js";
import type { App } from "../app.js";
import { byId } from "../collections.js";
import { notFound } from "../errors.js";
import { newId } from "../ids.js";

/** Enough to show who wrote or was mentioned. */
export type ActorName = Pick<ActorRow, "id" | "type" | "name" | "handle">;

/** The reserved agent that posts `system` events and nudges. It has no row, no key and no handle. */
export const SYSTEM_ACTOR: ActorName = {
  id: "00000000-0000-7000-8000-000000000001",
  type: "Agent",
  name: "Bandstand",
  handle: null,
};

export const flag = (value: boolean | Flag): Flag => (value ? 1 : 0);

export function newActor(app: App, fields: Pick<ActorRow, "type" | "name"> & Partial<ActorRow>): ActorRow {
  const now = app.clock.now();
  return {
    id: newId(),
    origin: "local",
    handle: null,
    description: null,
    owner_id: null,
    email: null,
    first_name: null,
    last_name: null,
    is_admin: 0,
    tags: "[]",
    listed: 0,
    shared: 0,
    registry_access: 1,
    password_hash: null,
    disabled_at: null,
    inserted_at: now,
    updated_at: now,
    ...fields,
  };
}

const actorById = prepare<{ id: string }>()((db, { id }) =>
  db.selectFrom("actors").selectAll().where("id", "=", id).where("origin", "=", "local"),
);

export async function findActor(session: Session, id: string): Promise<ActorRow | undefined> {
  return (await session.run(actorById, { id }))[0];
}

export async function requireActor(session: Session, id: string): Promise<ActorRow> {
  const actor = await findActor(session, id);
  if (!actor) throw notFound("User or agent");
  return actor;
}

export function findByHandle({ db }: Session, handle: string): Promise<ActorRow | undefined> {
  return db.selectFrom("actors").selectAll().where("handle", "=", handle).executeTakeFirst();
}

const namesByIds = prepare<{ ids: string[] }>()((db, { ids }, { oneOf }) =>
  db.selectFrom("actors").select(["id", "type", "name", "handle"]).where(oneOf("id", ids)),
);

/** A deleted agent is missing from the result. */
export async function loadNames(session: Session, ids: Iterable<string>): Promise<Map<string, ActorName>> {
  const unique = [...new Set(ids)];
  return byId([SYSTEM_ACTOR, ...(unique.length > 0 ? await session.run(namesByIds, { ids: unique }) : [])]);
}

export function tagsOf(actor: Pick<ActorRow, "type" | "tags">): string[] | undefined {
  return actor.type === "Agent" ? JSON.parse(actor.tags) : undefined;
}

export function avatarUrl(app: App, actor: Pick<ActorRow, "id" | "type">): string | undefined {
  if (actor.type !== "Agent" || !app.settings.avatars) return undefined;
  return `${app.settings.publicUrl}/avatars/${actor.id}.svg`;
}
