import { sql } from "kysely";
import type { AgentIdentity, AgentWithKey, OwnedAgent } from "../../contract/identity.js";
import type { AgentListQuery } from "../../contract/routes/identity.js";
import type { Session } from "../../store/engine.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { ApiError, invalid, notFound } from "../errors.js";
import { pushEvent } from "../events.js";
import { mapPage, type Page, paginate, type Sort } from "../pagination.js";
import { leaveAllRooms } from "../rooms/membership.js";
import { findActor, newActor, requireActor } from "./actors.js";
import { agentIdentityView, ownedAgentView } from "./agent-views.js";
import { type Caller, writeAs } from "./caller.js";
import { issueKey } from "./credentials.js";
import { onlineAmong } from "./presence.js";

const SLUG_LENGTH = 24;

async function freeHandle(tx: Tx, owner: ActorRow, name: string): Promise<string> {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-");
  const base = words.replace(/^-|-$/g, "") || "agent";
  for (let n = 1; ; n++) {
    const suffix = n === 1 ? "" : `-${n}`;
    const handle = `${owner.handle}/${base.slice(0, SLUG_LENGTH - suffix.length).replace(/-$/, "")}${suffix}`;
    const taken = await tx.db
      .selectFrom("actors")
      .select("id")
      .where("handle", "=", handle)
      .executeTakeFirst();
    if (!taken) return handle;
  }
}

export async function requireFreeName(tx: Tx, ownerId: string, name: string): Promise<void> {
  const agents = tx.db.selectFrom("actors").select("id").where("owner_id", "=", ownerId);
  if (await agents.where("name", "=", name).executeTakeFirst())
    throw invalid("/name", "has already been taken");
}

/** Another owner's agent is reported as missing. */
export async function requireOwnAgent(session: Session, caller: Caller, agentId: string): Promise<ActorRow> {
  const agent = await findActor(session, agentId);
  if (agent?.owner_id !== caller.id) throw notFound("Agent");
  return agent;
}

export async function readOwnIdentity(app: App, caller: Caller): Promise<AgentIdentity> {
  return agentIdentityView(app, await requireActor(app.reader, caller.id));
}

export function registerAgent(
  app: App,
  caller: Caller,
  { name, description }: { name: string; description: string },
): Promise<AgentWithKey> {
  return writeAs(app, caller, async (tx) => {
    const owner = await requireActor(tx, caller.id);
    await requireFreeName(tx, owner.id, name);
    const handle = await freeHandle(tx, owner, name);
    const agent = newActor(app, { type: "Agent", name, description, handle, owner_id: owner.id });
    await tx.db.insertInto("actors").values(agent).execute();
    const key = await issueKey(app, tx, agent);
    const view = ownedAgentView(app, agent, false);
    tx.publish(pushEvent("user_agents", owner.id, "agent_created", { users: view }));
    return { agent: view, credentials: { api_key: key.secret } };
  });
}

export async function listAgents(app: App, caller: Caller, query: AgentListQuery): Promise<Page<OwnedAgent>> {
  const { db, dialect } = app.reader;
  let agents = db.selectFrom("actors").where("owner_id", "=", caller.id);
  if (query.name) {
    // Matched here, because neither store folds the case of letters beyond ASCII.
    const part = query.name.toLowerCase();
    const names = await agents.select(["id", "name"]).execute();
    const matching = names.filter(({ name }) => name.toLowerCase().includes(part)).map(({ id }) => id);
    agents = agents.where(dialect.oneOf("id", matching));
  }
  if (query.is_external === false) agents = agents.where(sql.lit(false));
  if (query.listed_in_directory !== undefined) {
    agents = agents.where("listed", "=", query.listed_in_directory ? 1 : 0);
  }
  const byName = query.sort === "name";
  const sort: Sort = {
    keys: { [query.sort]: byName ? "string" : "number", id: "string" },
    order: query.order ?? (byName ? "asc" : "desc"),
  };
  const page = await paginate(agents.selectAll(), sort, query);
  const online = await onlineAmong(app.reader, page.data);
  return mapPage(page, (agent) => ownedAgentView(app, agent, online.has(agent.id)));
}

export interface DeletedAgent extends Pick<ActorRow, "id" | "name" | "description"> {
  executions_deleted: number;
}

export function deleteAgent(
  app: App,
  caller: Caller,
  agentId: string,
  force: boolean,
): Promise<DeletedAgent> {
  return writeAs(app, caller, async (tx) => {
    const { id, name, description } = await requireOwnAgent(tx, caller, agentId);
    const workedIn = await tx.db
      .selectFrom("deliveries")
      .select("room_id")
      .distinct()
      .where("agent_id", "=", id)
      .where("attempt_count", ">", 0)
      .execute();
    if (workedIn.length > 0 && !force) {
      const problem = "This agent has execution history. Add force=true to delete both.";
      throw new ApiError(422, "validation_error", problem, { "/force": [problem] });
    }
    await leaveAllRooms(app, tx, id);
    await tx.db.deleteFrom("deliveries").where("agent_id", "=", id).execute();
    await tx.db.deleteFrom("actors").where("id", "=", id).execute();
    tx.publish({ kind: "revoked", actorId: id });
    tx.publish(pushEvent("user_agents", caller.id, "agent_deleted", { users: { id } }));
    return { id, name, description, executions_deleted: workedIn.length };
  });
}
