import type { Profile } from "../../contract/identity.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { DAY } from "../clock.js";
import { credentialsOf, hashSecret, issueCredential, revoke } from "./credentials.js";
import { profileView } from "./users.js";

export const SESSION_LIFETIME = 30 * DAY;

export interface SignedIn {
  profile: Profile;
  secret: string;
}

/** The session's label records how it was opened. */
export async function openSession(
  app: App,
  tx: Tx,
  user: ActorRow,
  label: "link" | "password",
): Promise<SignedIn> {
  const { secret } = await issueCredential(app, tx, "band_s_", {
    actor_id: user.id,
    kind: "session",
    label,
    expires_at: app.clock.now() + SESSION_LIFETIME,
  });
  return { profile: profileView(user), secret };
}

export async function endSession(app: App, secret: string): Promise<void> {
  const session = await app.reader.db
    .selectFrom("credentials")
    .select(["id", "actor_id"])
    .where("hash", "=", hashSecret(secret))
    .executeTakeFirst();
  if (!session) return;
  await app.queue.write((tx) =>
    revoke(tx, credentialsOf(tx, session.actor_id, "session").where("id", "=", session.id)),
  );
}

/** Ends a person's sessions, but for the one named, and withdraws their sign-in link. */
export async function signOutEverywhere(tx: Tx, userId: string, keptId = ""): Promise<void> {
  await revoke(tx, credentialsOf(tx, userId, "session").where("id", "<>", keptId));
  await tx.db.deleteFrom("sign_in_links").where("user_id", "=", userId).execute();
}
