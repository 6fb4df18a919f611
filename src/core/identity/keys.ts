import type { Key, NewKey } from "../../contract/accounts.js";
import { limits } from "../../contract/limits.js";
import type { Session } from "../../store/engine.js";
import type { App } from "../app.js";
import { iso } from "../clock.js";
import { invalid, notFound } from "../errors.js";
import { type Caller, refuseToken, writeAs } from "./caller.js";
import { credentialsOf, issueKey, revoke } from "./credentials.js";

export async function listKeys({ db }: Session, caller: Caller): Promise<Key[]> {
  const keys = await db
    .selectFrom("credentials")
    .select(["id", "label", "inserted_at"])
    .where("actor_id", "=", caller.id)
    .where("kind", "=", "key")
    .orderBy("id")
    .execute();
  return keys.map((key) => ({
    ...key,
    current: key.id === caller.credentialId,
    inserted_at: iso(key.inserted_at),
  }));
}

export function createKey(app: App, caller: Caller, label: string | null): Promise<NewKey> {
  refuseToken(caller);
  return writeAs(app, caller, async (tx) => {
    const { id, secret } = await issueKey(app, tx, caller, label);
    const keys = await listKeys(tx, caller);
    if (keys.length > limits.keys_per_person) {
      throw invalid("/key", `would be over the limit of ${limits.keys_per_person} keys. Revoke one first.`);
    }
    return { ...(keys.find((key) => key.id === id) as Key), api_key: secret };
  });
}

export function revokeKey(app: App, caller: Caller, id: string): Promise<void> {
  return writeAs(app, caller, async (tx) => {
    if ((await revoke(tx, credentialsOf(tx, caller.id, "key").where("id", "=", id))) === 0)
      throw notFound("Key");
  });
}
