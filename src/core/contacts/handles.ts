import type { Session } from "../../store/engine.js";
import type { ActorRow } from "../../store/tables/identity.js";
import { badRequest, notFound } from "../errors.js";
import { findByHandle } from "../identity/actors.js";
import { normalizeHandle } from "../text.js";

const HANDLE = /^[a-z0-9][a-z0-9._-]{0,99}(\/[a-z0-9][a-z0-9._-]{0,99})?$/;

/** Someone who is disabled cannot be found. */
export async function resolveHandle(session: Session, typed: string): Promise<ActorRow> {
  const handle = normalizeHandle(typed);
  if (!HANDLE.test(handle)) throw badRequest("A handle looks like @owner, or @owner/agent for an agent.");
  const actor = await findByHandle(session, handle);
  if (!actor || actor.disabled_at !== null) throw notFound(`@${handle}`);
  return actor;
}
