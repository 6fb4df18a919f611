import type { Expression } from "kysely";
import type { ActorType } from "../../contract/fields.js";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { App, Tx } from "../app.js";
import { forbidden, unauthorized } from "../errors.js";

/** The person or agent behind a request or socket. */
export interface Caller {
  id: string;
  type: ActorType;
  /** An agent's owner; null for a person. */
  ownerId: string | null;
  /** The key or session that vouches for the caller. On a socket, an owner's can vouch for an agent. */
  credentialId: string;
  /** Set when the caller presented a JWT minted from that credential, not the credential itself. */
  tokenExpiresAt?: number;
}

/** Guards whatever would let a short-lived token's holder stay in after it expires. */
export function refuseToken(caller: Caller): void {
  if (caller.tokenExpiresAt === undefined) return;
  throw forbidden("A short-lived token cannot do this. Use a key, or sign in.", "token_not_allowed");
}

/** Credentials that have not expired, and whose holder is not disabled. */
export function selectLive(db: Session["db"], now: Expression<number>) {
  return db
    .selectFrom("credentials")
    .innerJoin("actors", "actors.id", "credentials.actor_id")
    .where("actors.disabled_at", "is", null)
    .where((eb) => eb.or([eb("credentials.expires_at", "is", null), eb("credentials.expires_at", ">", now)]));
}

const liveCredentials = prepare<{ ids: string[]; now: number }>()((db, { ids, now }, { oneOf }) =>
  selectLive(db, now)
    .select(["credentials.id", "credentials.expires_at"])
    .where(oneOf("credentials.id", ids)),
);

/** Resolves to a test of these credentials. `expiries` holds those known to be unrevoked, and is added to. */
export async function checkCredentials(
  app: App,
  session: Session,
  credentialIds: string[],
  expiries = new Map<string, number>(),
): Promise<(credentialId: string) => boolean> {
  const now = app.clock.now();
  const isLive = (id: string): boolean => (expiries.get(id) ?? 0) > now;
  const ids = [...new Set(credentialIds.filter((id) => !isLive(id)))];
  for (const { id, expires_at } of ids.length > 0 ? await session.run(liveCredentials, { ids, now }) : [])
    expiries.set(id, expires_at ?? Infinity);
  return isLive;
}

export async function requireValid(app: App, session: Session, { credentialId }: Caller): Promise<void> {
  const isLive = await checkCredentials(app, session, [credentialId]);
  if (!isLive(credentialId)) throw unauthorized();
}

/** A write on someone's behalf. One that races the revocation of its credential loses. */
export function writeAs<Result>(
  app: App,
  caller: Caller,
  action: (tx: Tx) => Promise<Result>,
): Promise<Result> {
  return app.queue.write(async (tx) => {
    await requireValid(app, tx, caller);
    return action(tx);
  });
}
