import { LRUCache } from "lru-cache";
import { prepare } from "../../store/prepared-query.js";
import { type App, perApp } from "../app.js";
import { SECOND } from "../clock.js";
import { forbidden, unauthorized } from "../errors.js";
import { findActor } from "./actors.js";
import { type Caller, selectLive } from "./caller.js";
import { digest } from "./credentials.js";
import { readClaims } from "./tokens.js";

const callerByHash = prepare<{ hash: string; now: number }>()((db, { hash, now }) =>
  selectLive(db, now)
    .select(["actors.id", "actors.type", "actors.owner_id as ownerId", "credentials.id as credentialId"])
    .where("credentials.hash", "=", hash),
);

const recentCallers = perApp(() => new LRUCache<string, Caller>({ max: 20_000 }));

async function requireHolder(app: App, secretDigest: string): Promise<Caller> {
  const [caller] = await app.reader.run(callerByHash, { hash: digest(secretDigest), now: app.clock.now() });
  if (!caller) throw unauthorized();
  return caller;
}

async function authenticateToken(app: App, jwt: string): Promise<Caller> {
  const { cred, exp } = (await readClaims(app, "api", jwt)) ?? {};
  if (typeof cred !== "string" || !exp) throw unauthorized();
  return { ...(await requireHolder(app, cred)), tokenExpiresAt: exp * SECOND };
}

/** Asks the store who holds a key, session or token. */
export async function authenticate(app: App, secret: string): Promise<Caller> {
  // Only a JWT has dots.
  if (secret.includes(".")) return authenticateToken(app, secret);
  const secretDigest = digest(secret);
  const caller = await requireHolder(app, secretDigest);
  recentCallers(app).set(secretDigest, caller);
  return caller;
}

/** Who held a key or session when it was last seen. Only for writes, which check the credential again. */
export function recallCaller(app: App, secret: string): Caller | undefined {
  return recentCallers(app).get(digest(secret));
}

/** Lets an owner's credential stand for one of their agents. */
export async function actAsAgent(app: App, caller: Caller, agentId: string): Promise<Caller> {
  if (caller.id === agentId) return caller;
  const agent = await findActor(app.reader, agentId);
  if (agent?.owner_id !== caller.id || agent.disabled_at !== null)
    throw forbidden("This credential may not act as that agent.");
  return { ...caller, id: agent.id, type: "Agent", ownerId: caller.id };
}
