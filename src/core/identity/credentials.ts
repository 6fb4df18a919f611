import { hash, randomBytes } from "node:crypto";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { newId } from "../ids.js";

export function newSecret(prefix: string): string {
  return prefix + randomBytes(32).toString("base64url");
}

/** Secrets are long and random, so a fast hash is enough. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret);
}

export async function issueKey(
  app: App,
  tx: Tx,
  actor: Pick<ActorRow, "id" | "type">,
  label: string | null = null,
): Promise<{ id: string; secret: string }> {
  const id = newId();
  // Band's MCP server chooses its tools by these prefixes.
  const secret = newSecret(actor.type === "User" ? "band_u_" : "band_a_");
  await tx.db
    .insertInto("credentials")
    .values({
      id,
      actor_id: actor.id,
      kind: "key",
      hash: hashSecret(secret),
      label,
      inserted_at: app.clock.now(),
    })
    .execute();
  return { id, secret };
}
