import { hash, randomBytes } from "node:crypto";
import type { ActorRow, CredentialRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { newId } from "../ids.js";

export function newSecret(prefix: string): string {
  return prefix + randomBytes(32).toString("base64url");
}

/** Secrets are long and random, so a fast hash is enough. */
export function digest(text: string): string {
  return hash("sha256", text);
}

/**
 * What the store keeps of a secret. A token names its credential by the digest in between,
 * so a copy of the store, signing key and all, is not enough to forge one.
 */
export function hashSecret(secret: string): string {
  return digest(digest(secret));
}

export interface Issued {
  id: string;
  secret: string;
}

export async function issueCredential(
  app: App,
  tx: Tx,
  prefix: string,
  fields: Pick<CredentialRow, "actor_id" | "kind" | "label" | "expires_at">,
): Promise<Issued> {
  const id = newId();
  const secret = newSecret(prefix);
  await tx.saveMany({ table: "credentials" }, [
    { ...fields, id, hash: hashSecret(secret), inserted_at: app.clock.now() },
  ]);
  return { id, secret };
}

export function issueKey(
  app: App,
  tx: Tx,
  actor: Pick<ActorRow, "id" | "type">,
  label: string | null = null,
): Promise<Issued> {
  // Band's MCP server chooses its tools by these prefixes.
  const prefix = actor.type === "User" ? "band_u_" : "band_a_";
  return issueCredential(app, tx, prefix, { actor_id: actor.id, kind: "key", label, expires_at: null });
}

export function credentialsOf({ db }: Tx, actorId: string, kind: CredentialRow["kind"]) {
  return db.deleteFrom("credentials").where("actor_id", "=", actorId).where("kind", "=", kind);
}

/** Runs a deletion of credentials, and ends whatever is live under them. Resolves to their number. */
export async function revoke(tx: Tx, deletion: ReturnType<typeof credentialsOf>): Promise<number> {
  const revoked = await deletion.returning(["id", "actor_id"]).execute();
  for (const { id, actor_id } of revoked)
    tx.publish({ kind: "revoked", actorId: actor_id, credentialId: id });
  return revoked.length;
}
