import type { NewUser, Profile, ProfileChanges } from "../../contract/identity.js";
import type { Session } from "../../store/engine.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { invalid } from "../errors.js";
import { expireRostersOf } from "../rooms/roster.js";
import { findByHandle, flag, newActor, requireActor } from "./actors.js";
import { type Caller, writeAs } from "./caller.js";
import { issueKey } from "./credentials.js";

export interface UserWithKey {
  id: string;
  handle: string;
  api_key: string;
}

export function profileView(user: ActorRow): Profile {
  return {
    id: user.id,
    handle: user.handle as string,
    email: user.email as string,
    first_name: user.first_name ?? undefined,
    last_name: user.last_name ?? undefined,
    bio: user.description ?? undefined,
    listed_in_directory: user.listed === 1,
    role: user.is_admin ? "admin" : "user",
  };
}

export async function insertUser(app: App, tx: Tx, input: NewUser): Promise<ActorRow> {
  const { handle } = input;
  const email = (input.email ?? `${handle}@bandstand.invalid`).toLowerCase();
  const clash = await tx.db
    .selectFrom("actors")
    .select("handle")
    .where((eb) => eb.or([eb("handle", "=", handle), eb("email", "=", email)]))
    .executeTakeFirst();
  if (clash) throw invalid(clash.handle === handle ? "/handle" : "/email", "has already been taken");
  const user = newActor(app, { type: "User", handle, name: handle, email, is_admin: input.admin ? 1 : 0 });
  await tx.db.insertInto("actors").values(user).execute();
  return user;
}

async function insertUserWithKey(app: App, tx: Tx, input: NewUser): Promise<UserWithKey> {
  const user = await insertUser(app, tx, input);
  return { id: user.id, handle: input.handle, api_key: (await issueKey(app, tx, user)).secret };
}

export function activeAdmins({ db }: Session) {
  return db.selectFrom("actors").select("id").where("is_admin", "=", 1).where("disabled_at", "is", null);
}

/** For whoever can open the store: the command line and the test kit. */
export function addUser(app: App, input: NewUser): Promise<UserWithKey> {
  return app.queue.write((tx) => insertUserWithKey(app, tx, input));
}

/**
 * Creates an admin if the workspace has none. `keep` gets the key before the commit,
 * so that a crash cannot leave an admin whose key nobody has.
 */
export function ensureAdmin(app: App, keep: (key: string) => void): Promise<UserWithKey | undefined> {
  return app.queue.write(async (tx) => {
    if (await activeAdmins(tx).executeTakeFirst()) return;
    let handle = "admin";
    for (let n = 2; await findByHandle(tx, handle); n++) handle = `admin-${n}`;
    const admin = await insertUserWithKey(app, tx, { handle, admin: true });
    keep(admin.api_key);
    return admin;
  });
}

export async function readProfile(app: App, caller: Caller): Promise<Profile> {
  return profileView(await requireActor(app.reader, caller.id));
}

export function updateProfile(app: App, caller: Caller, changes: ProfileChanges): Promise<Profile> {
  return writeAs(app, caller, async (tx) => {
    const user = await requireActor(tx, caller.id);
    const first_name = (changes.first_name ?? user.first_name) || null;
    const last_name = (changes.last_name ?? user.last_name) || null;
    const fields = {
      first_name,
      last_name,
      name: [first_name, last_name].filter(Boolean).join(" ") || (user.handle as string),
      description: (changes.bio ?? user.description) || null,
      listed: flag(changes.listed_in_directory ?? user.listed),
      updated_at: app.clock.now(),
    };
    await tx.db.updateTable("actors").set(fields).where("id", "=", user.id).execute();
    await expireRostersOf(tx, user.id);
    return profileView({ ...user, ...fields });
  });
}
