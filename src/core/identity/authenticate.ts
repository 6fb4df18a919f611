import { LRUCache } from "lru-cache";
import { prepare } from "../../store/prepared-query.js";
import { type App, perApp } from "../app.js";
import { forbidden, unauthorized } from "../errors.js";
import { findActor } from "./actors.js";
import type { Caller } from "./caller.js";
import { hashSecret } from "./credentials.js";

const callerByHash = prepare<{ hash: string; now: number }>()((db, { hash, now }) =>
  db
    .selectFrom("credentials")
    .innerJoin("actors", "actors.id", "credentials.actor_id")
    .select(["actors.id", "actors.type", "actors.owner_id as ownerId", "credentials.id as credentialId"])
    .where("credentials.hash", "=", hash)
    .where("actors.disabled_at", "is", null)
    .where((eb) => eb.or([eb("credentials.expires_at", "is", null), eb("credentials.expires_at", ">", now)])),
);

const recentCallers = perApp(() => new LRUCache<string, Caller>({ max: 20_000 }));

/** Asks the store who holds a key or session. */
export async function authenticate(app: App, secret: string): Promise<Caller> {
  const hash = hashSecret(secret);
  const [caller] = await app.reader.run(callerByHash, { hash, now: app.clock.now() });
  if (!caller) throw unauthorized();
  recentCallers(app).set(hash, caller);
  return caller;
}

/** Who held a secret when it was last seen. Only for writes, which check the credential again. */
export function recallCaller(app: App, secret: string): Caller | undefined {
  return recentCallers(app).get(hashSecret(secret));
}

/** Lets an owner's credential stand for one of their agents. */
export async function actAsAgent(app: App, caller: Caller, agentId: string): Promise<Caller> {
  if (caller.id === agentId) return caller;
  const agent = await findActor(app.reader, agentId);
  if (agent?.owner_id !== caller.id) throw forbidden("This credential may not act as that agent.");
  return { id: agent.id, type: "Agent", ownerId: caller.id, credentialId: caller.credentialId };
}
