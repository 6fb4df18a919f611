import { sql } from "kysely";
import type {
  AgentChanges,
  AgentIdentity,
  AgentWithKey,
  NewAgent,
  OwnedAgent,
} from "../../contract/identity.js";
import type { AgentListQuery } from "../../contract/routes/identity.js";
import type { Session } from "../../store/engine.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { endContacts, makeContacts } from "../contacts/contacts.js";
import { cancelRequestsOf } from "../contacts/requests.js";
import { ALL_LANES, type Lane } from "../deliveries/lanes.js";
import { ApiError, invalid, notFound } from "../errors.js";
import { pushEvent } from "../events.js";
import { slugOf } from "../names.js";
import { mapPage, type Page, paginate, type Sort } from "../pagination.js";
import { expireRostersOf } from "../rooms/roster.js";
import { findActor, findByHandle, flag, newActor, requireActor } from "./actors.js";
import { agentIdentityView, ownedAgentView } from "./agent-views.js";
import { type Caller, refuseToken, writeAs } from "./caller.js";
import { credentialsOf, issueKey, revoke } from "./credentials.js";
import { eraseAgent } from "./departures.js";
import { onlineAmong } from "./presence.js";

const SLUG_LENGTH = 24;

async function freeHandle(tx: Tx, owner: ActorRow, name: string): Promise<string> {
  const base = slugOf(name);
  for (let n = 1; ; n++) {
    const suffix = n === 1 ? "" : `-${n}`;
    const handle = `${owner.handle}/${base.slice(0, SLUG_LENGTH - suffix.length).replace(/-$/, "")}${suffix}`;
    if (!(await findByHandle(tx, handle))) return handle;
  }
}

async function requireFreeName(tx: Tx, ownerId: string, name: string): Promise<void> {
  const agents = tx.db.selectFrom("actors").select("id").where("owner_id", "=", ownerId);
  if (await agents.where("name", "=", name).executeTakeFirst())
    throw invalid("/name", "has already been taken");
}

/** Another owner's agent is reported as missing. */
export async function requireOwnAgent(session: Session, caller: Caller, agentId: string): Promise<ActorRow> {
  const agent = await findActor(session, agentId);
  if (agent?.owner_id !== caller.id || agent.disabled_at !== null) throw notFound("Agent");
  return agent;
}

export async function readOwnIdentity(app: App, caller: Caller): Promise<AgentIdentity> {
  return agentIdentityView(app, await requireActor(app.reader, caller.id));
}

function withChanges(agent: ActorRow, changes: AgentChanges): ActorRow {
  return {
    ...agent,
    name: changes.name ?? agent.name,
    description: changes.description ?? agent.description,
    tags: changes.tags ? JSON.stringify(changes.tags) : agent.tags,
    shared: flag(changes.shared_with_organization ?? agent.shared),
    listed: flag(changes.listed_in_directory ?? agent.listed),
    registry_access: flag(changes.registry_access ?? agent.registry_access),
  };
}

export function registerAgent(app: App, caller: Caller, input: NewAgent): Promise<AgentWithKey> {
  refuseToken(caller);
  return writeAs(app, caller, async (tx) => {
    const { name } = input;
    const owner = await requireActor(tx, caller.id);
    await requireFreeName(tx, owner.id, name);
    const handle = await freeHandle(tx, owner, name);
    const agent = withChanges(newActor(app, { type: "Agent", name, handle, owner_id: owner.id }), input);
    await tx.db.insertInto("actors").values(agent).execute();
    const key = await issueKey(app, tx, agent);
    await makeContacts(app, tx, owner, agent);
    const view = ownedAgentView(app, agent, false);
    tx.publish(pushEvent("user_agents", owner.id, "agent_created", { users: view }));
    return { agent: view, credentials: { api_key: key.secret } };
  });
}

async function viewWithPresence(app: App, session: Session, agent: ActorRow): Promise<OwnedAgent> {
  return ownedAgentView(app, agent, (await onlineAmong(session, [agent])).size > 0);
}

export async function readAgent(app: App, caller: Caller, agentId: string): Promise<OwnedAgent> {
  return viewWithPresence(app, app.reader, await requireOwnAgent(app.reader, caller, agentId));
}

export function editAgent(
  app: App,
  caller: Caller,
  agentId: string,
  changes: AgentChanges,
): Promise<OwnedAgent> {
  return writeAs(app, caller, async (tx) => {
    const before = await requireOwnAgent(tx, caller, agentId);
    const { id, ...fields } = { ...withChanges(before, changes), updated_at: app.clock.now() };
    if (fields.name !== before.name) await requireFreeName(tx, caller.id, fields.name);
    await tx.db.updateTable("actors").set(fields).where("id", "=", id).execute();
    await expireRostersOf(tx, id);
    const view = await viewWithPresence(app, tx, { id, ...fields });
    tx.publish(pushEvent("user_agents", caller.id, "agent_updated", { users: view }));
    return view;
  });
}

export function rotateAgentKey(app: App, caller: Caller, agentId: string): Promise<AgentWithKey> {
  refuseToken(caller);
  return writeAs(app, caller, async (tx) => {
    const agent = await requireOwnAgent(tx, caller, agentId);
    await revoke(tx, credentialsOf(tx, agent.id, "key"));
    const { secret } = await issueKey(app, tx, agent);
    return { agent: await viewWithPresence(app, tx, agent), credentials: { api_key: secret } };
  });
}

export async function listAgents(app: App, caller: Caller, query: AgentListQuery): Promise<Page<OwnedAgent>> {
  const { db, dialect } = app.reader;
  let agents = db.selectFrom("actors").where("owner_id", "=", caller.id).where("disabled_at", "is", null);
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

export async function deleteAgent(
  app: App,
  caller: Caller,
  id: string,
  force: boolean,
): Promise<DeletedAgent> {
  const { name, description } = await writeAs(app, caller, async (tx) => {
    const agent = await requireOwnAgent(tx, caller, id);
    const attempted = tx.db
      .selectFrom("deliveries")
      .select("room_id")
      .where("agent_id", "=", id)
      .where("attempt_count", ">", 0);
    const hasWorked = async (lane: Lane): Promise<unknown> =>
      attempted.where(lane).limit(1).executeTakeFirst();
    if (!force && (await Promise.all(ALL_LANES.map(hasWorked))).some(Boolean)) {
      const problem = "This agent has execution history. Add force=true to delete both.";
      throw new ApiError(422, "validation_error", problem, { "/force": [problem] });
    }
    await tx.db.updateTable("actors").set({ disabled_at: app.clock.now() }).where("id", "=", id).execute();
    await credentialsOf(tx, id, "key").execute();
    tx.publish({ kind: "revoked", actorId: id });
    await cancelRequestsOf(app, tx, [id]);
    await endContacts(tx, id);
    return agent;
  });
  return { id, name, description, executions_deleted: await eraseAgent(app, id) };
}
