import type { Account, AccountChanges, Invitation, SignInLink } from "../../contract/accounts.js";
import type { ListQuery } from "../../contract/envelopes.js";
import type { NewUser } from "../../contract/identity.js";
import type { Session } from "../../store/engine.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { iso } from "../clock.js";
import { cancelRequestsOf } from "../contacts/requests.js";
import { conflict, forbidden, notFound } from "../errors.js";
import { mapPage, type Page, paginate } from "../pagination.js";
import { findActor, flag, requireActor } from "./actors.js";
import { type Caller, refuseToken, writeAs } from "./caller.js";
import { finishDepartures } from "./departures.js";
import { onlineAmong } from "./presence.js";
import { signOutEverywhere } from "./sessions.js";
import { issueLink } from "./sign-in-links.js";
import { activeAdmins, insertUser, profileView } from "./users.js";

export async function requireAdmin(session: Session, caller: Caller): Promise<void> {
  if (!(await requireActor(session, caller.id)).is_admin) throw forbidden("Only an admin can do this.");
}

/** Of two admins who demote each other at once, the second loses. */
function writeAsAdmin<Result>(
  app: App,
  caller: Caller,
  action: (tx: Tx) => Promise<Result>,
): Promise<Result> {
  refuseToken(caller);
  return writeAs(app, caller, async (tx) => {
    await requireAdmin(tx, caller);
    return action(tx);
  });
}

async function requireUser(session: Session, id: string): Promise<ActorRow> {
  const user = await findActor(session, id);
  if (user?.type !== "User") throw notFound("User");
  return user;
}

function accountView(user: ActorRow, online: ReadonlySet<string>): Account {
  const disabled = user.disabled_at !== null;
  return {
    ...profileView(user),
    name: user.name,
    disabled,
    has_password: user.password_hash !== null,
    online: !disabled && online.has(user.id),
    inserted_at: iso(user.inserted_at),
  };
}

export async function listAccounts(app: App, query: ListQuery): Promise<Page<Account>> {
  const users = app.reader.db
    .selectFrom("actors")
    .selectAll()
    .where("type", "=", "User")
    .where("origin", "=", "local");
  const page = await paginate(users, { keys: { handle: "string" }, order: "asc" }, query);
  const online = await onlineAmong(app.reader, page.data);
  return mapPage(page, (user) => accountView(user, online));
}

export function inviteUser(app: App, caller: Caller, input: NewUser): Promise<Invitation> {
  return writeAsAdmin(app, caller, async (tx) => {
    const user = await insertUser(app, tx, input);
    return { user: accountView(user, new Set()), link: await issueLink(app, tx, user, caller.id) };
  });
}

export function inviteAgain(app: App, caller: Caller, userId: string): Promise<SignInLink> {
  return writeAsAdmin(app, caller, async (tx) =>
    issueLink(app, tx, await requireUser(tx, userId), caller.id),
  );
}

/** A person's agents are disabled with them, so that checking a key stays one lookup. */
async function setDisabled(app: App, tx: Tx, userId: string, disabled: boolean): Promise<void> {
  const household = await tx.db
    .updateTable("actors")
    .set({ disabled_at: disabled ? app.clock.now() : null })
    .where((eb) => eb.or({ id: userId, owner_id: userId }))
    .returning("id")
    .execute();
  if (!disabled) return;
  const ids = household.map(({ id }) => id);
  for (const actorId of ids) tx.publish({ kind: "revoked", actorId });
  await signOutEverywhere(tx, userId);
  await cancelRequestsOf(app, tx, ids);
}

export async function changeAccount(
  app: App,
  caller: Caller,
  userId: string,
  { admin, disabled }: AccountChanges,
): Promise<Account> {
  const account = await writeAsAdmin(app, caller, async (tx) => {
    const user = await requireUser(tx, userId);
    if (disabled && userId === caller.id) throw forbidden("You cannot disable yourself. Ask another admin.");
    if (disabled !== undefined && disabled !== (user.disabled_at !== null)) {
      await setDisabled(app, tx, userId, disabled);
    }
    const fields = { is_admin: flag(admin ?? user.is_admin), updated_at: app.clock.now() };
    await tx.db.updateTable("actors").set(fields).where("id", "=", userId).execute();
    if (!(await activeAdmins(tx).executeTakeFirst())) {
      throw conflict("The workspace needs an admin. Make someone else one first.", "last_admin");
    }
    // A link that they kept would let them back in as someone else.
    if (disabled || admin === false)
      await tx.db.deleteFrom("sign_in_links").where("issued_by", "=", userId).execute();
    return accountView(await requireUser(tx, userId), await onlineAmong(tx, [user]));
  });
  if (disabled) await finishDepartures(app, { userId, heirId: caller.id });
  return account;
}
