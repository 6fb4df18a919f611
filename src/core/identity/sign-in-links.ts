import type { SignInLink } from "../../contract/accounts.js";
import type { Session } from "../../store/engine.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { DAY, iso } from "../clock.js";
import { conflict, notFound, unauthorized } from "../errors.js";
import { normalizeHandle } from "../text.js";
import { findByHandle } from "./actors.js";
import { hashSecret, newSecret } from "./credentials.js";
import { openSession, type SignedIn } from "./sessions.js";

/** A printed link may sit in a log, while an invitation has to wait for its reader. */
const PRINTED_LIFETIME = DAY;
const INVITATION_LIFETIME = 7 * DAY;

/** Replaces the person's earlier link. The token is in the fragment, which no server or proxy sees. */
export async function issueLink(
  app: App,
  tx: Tx,
  user: ActorRow,
  adminId: string | null,
): Promise<SignInLink> {
  if (user.disabled_at !== null) throw conflict(`@${user.handle} is disabled.`, "user_disabled");
  const token = newSecret("band_l_");
  const expires_at = app.clock.now() + (adminId ? INVITATION_LIFETIME : PRINTED_LIFETIME);
  await tx.saveMany(
    { table: "sign_in_links", onConflict: { key: ["user_id"], update: ["id", "issued_by", "expires_at"] } },
    [{ id: hashSecret(token), user_id: user.id, issued_by: adminId, expires_at }],
  );
  return { url: `${app.settings.publicUrl}/#token=${token}`, expires_at: iso(expires_at) };
}

/** For whoever can open the store: the command line and the test kit. */
export function linkFor(app: App, handle: string): Promise<SignInLink> {
  return app.queue.write(async (tx) => {
    const user = await findByHandle(tx, normalizeHandle(handle));
    if (user?.type !== "User") throw notFound(`Person @${normalizeHandle(handle)}`);
    return issueLink(app, tx, user, null);
  });
}

async function requireHolder(app: App, { db }: Session, token: string): Promise<ActorRow> {
  const user = await db
    .selectFrom("sign_in_links")
    .innerJoin("actors", "actors.id", "sign_in_links.user_id")
    .selectAll("actors")
    .where("sign_in_links.id", "=", hashSecret(token))
    .where("expires_at", ">", app.clock.now())
    .executeTakeFirst();
  if (!user)
    throw unauthorized("This link has been used, replaced or has expired. Ask an admin for a new one.");
  return user;
}

export async function signInByLink(app: App, token: string): Promise<SignedIn> {
  // Read first, so that a stranger's guess never takes the writer.
  await requireHolder(app, app.reader, token);
  return app.queue.write(async (tx) => {
    const user = await requireHolder(app, tx, token);
    await tx.db.deleteFrom("sign_in_links").where("user_id", "=", user.id).execute();
    return openSession(app, tx, user, "link");
  });
}
