import type { PasswordChange, PasswordState } from "../../contract/accounts.js";
import { limits } from "../../contract/limits.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { DAY, MINUTE } from "../clock.js";
import { conflict, invalid, unauthorized } from "../errors.js";
import { newId } from "../ids.js";
import { normalizeHandle } from "../text.js";
import { requireActor } from "./actors.js";
import { type Caller, refuseToken, writeAs } from "./caller.js";
import { type Allowance, allowance, limitGuesses } from "./guess-limits.js";
import { hashPassword, passwordMatches } from "./password-hash.js";
import { openSession, type SignedIn, signOutEverywhere } from "./sessions.js";
import { readClaims, signClaims } from "./tokens.js";

export const DEVICE_LIFETIME = 365 * DAY;
/** A link is how a forgotten password is replaced, but a browser left open must not do the same. */
const RESET_PERIOD = 15 * MINUTE;

export interface Attempt {
  login: string;
  password: string;
  address: string;
  /** From `markDevice`, if this browser has signed in before. */
  deviceMark: string | undefined;
}

/** Proof that a browser once signed in as this person. It grants nothing but an allowance of its own. */
export async function markDevice(app: App, userId: string): Promise<string> {
  return (await signClaims(app, "device", { sub: userId, jti: newId() }, DEVICE_LIFETIME)).jwt;
}

/** Strangers can spend the shared allowances, but not that of a browser which the person has used. */
async function allowancesFor(app: App, attempt: Attempt, userId: string | undefined): Promise<Allowance[]> {
  const { login, address, deviceMark } = attempt;
  const device = deviceMark ? await readClaims(app, "device", deviceMark) : undefined;
  if (device && device.sub === userId) return [allowance(limits.wrong_passwords, "device", `${device.jti}`)];
  // Counted by what was typed, so that a name without an account behaves like any other.
  return [
    allowance(limits.wrong_passwords, "login at address", login, address),
    allowance(limits.wrong_passwords_per_address, "address", address),
    allowance(limits.wrong_passwords_per_login, "login", login),
  ];
}

/** Hashing happens outside the write, so the account may have changed meanwhile. */
async function isUnchanged(tx: Tx, user: ActorRow): Promise<boolean> {
  const { password_hash, disabled_at } = await requireActor(tx, user.id);
  return password_hash === user.password_hash && disabled_at === null;
}

export async function signInByPassword(app: App, attempt: Attempt): Promise<SignedIn> {
  const login = normalizeHandle(attempt.login);
  const user = await app.reader.db
    .selectFrom("actors")
    .selectAll()
    .where(login.includes("@") ? "email" : "handle", "=", login)
    .where("disabled_at", "is", null)
    .executeTakeFirst();
  const allowances = await allowancesFor(app, { ...attempt, login }, user?.id);
  const isRight = await limitGuesses(app, allowances, () =>
    passwordMatches(attempt.password, user?.password_hash),
  );
  const refusal = unauthorized("The handle, email address or password is wrong.");
  if (!user || !isRight) throw refusal;
  return app.queue.write(async (tx) => {
    if (!(await isUnchanged(tx, user))) throw refusal;
    return openSession(app, tx, user, "password");
  });
}

async function needsCurrent(app: App, caller: Caller, user: ActorRow): Promise<boolean> {
  if (user.password_hash === null) return false;
  const freshLinkSession = await app.reader.db
    .selectFrom("credentials")
    .select("id")
    .where("id", "=", caller.credentialId)
    .where("kind", "=", "session")
    .where("label", "=", "link")
    .where("inserted_at", ">", app.clock.now() - RESET_PERIOD)
    .executeTakeFirst();
  return !freshLinkSession;
}

export async function readPasswordState(app: App, caller: Caller): Promise<PasswordState> {
  const user = await requireActor(app.reader, caller.id);
  return { is_set: user.password_hash !== null, needs_current: await needsCurrent(app, caller, user) };
}

export async function setPassword(app: App, caller: Caller, change: PasswordChange): Promise<void> {
  refuseToken(caller);
  const user = await requireActor(app.reader, caller.id);
  if (await needsCurrent(app, caller, user)) {
    const current = change.current_password;
    if (!current) throw invalid("/current_password", "is required");
    const allowances = [allowance(limits.wrong_passwords, "change", user.id)];
    if (!(await limitGuesses(app, allowances, () => passwordMatches(current, user.password_hash)))) {
      throw invalid("/current_password", "is wrong");
    }
  }
  const password_hash = await hashPassword(change.password);
  await writeAs(app, caller, async (tx) => {
    if (!(await isUnchanged(tx, user))) throw conflict("The password was changed meanwhile. Try again.");
    await tx.db.updateTable("actors").set({ password_hash }).where("id", "=", user.id).execute();
    await signOutEverywhere(tx, user.id, caller.credentialId);
  });
}
