import { limits } from "../../contract/limits.js";
import type { Session } from "../../store/engine.js";
import type { SignInFailureRow } from "../../store/tables/accounts.js";
import { type App, perApp } from "../app.js";
import { MINUTE, SECOND } from "../clock.js";
import { byId } from "../collections.js";
import { rateLimited, unavailable } from "../errors.js";
import { digest } from "./credentials.js";

/** It starts at a source's first failure, and further tries do not prolong it. */
const WINDOW = 15 * MINUTE;

/** How many wrong passwords one source may try in a window. */
export interface Allowance {
  id: string;
  max: number;
}

export function allowance(max: number, ...source: string[]): Allowance {
  return { id: digest(JSON.stringify(source)), max };
}

/** The counts after one more failure. Throws if an allowance is spent. */
async function afterFailure(
  app: App,
  { db, dialect }: Session,
  allowances: Allowance[],
): Promise<SignInFailureRow[]> {
  const now = app.clock.now();
  const ids = allowances.map(({ id }) => id);
  const open = db.selectFrom("sign_in_failures").selectAll().where("expires_at", ">", now);
  const counts = byId(await open.where(dialect.oneOf("id", ids)).execute());
  return allowances.map(({ id, max }) => {
    const { count, expires_at } = counts.get(id) ?? { count: 0, expires_at: now + WINDOW };
    if (count >= max) {
      const wait = `${Math.ceil((expires_at - now) / MINUTE)} min`;
      throw rateLimited(
        `Over the limit of ${max} wrong passwords. Try again in ${wait}, or use a sign-in link.`,
        Math.ceil((expires_at - now) / SECOND),
      );
    }
    return { id, count: count + 1, expires_at };
  });
}

/** Counts a guess as wrong until `isRight` says otherwise, so that guesses sent together cannot outrun the count. */
async function countGuess(
  app: App,
  allowances: Allowance[],
  isRight: () => Promise<boolean>,
): Promise<boolean> {
  await app.queue.write(async (tx) =>
    tx.saveMany(
      { table: "sign_in_failures", onConflict: { key: ["id"], update: ["count", "expires_at"] } },
      await afterFailure(app, tx, allowances),
    ),
  );
  if (!(await isRight())) return false;
  const ids = allowances.map(({ id }) => id);
  await app.queue.write(({ db, dialect }) =>
    db
      .updateTable("sign_in_failures")
      .set((eb) => ({ count: eb("count", "-", 1) }))
      .where(dialect.oneOf("id", ids))
      .execute(),
  );
  return true;
}

const checksOf = perApp(() => ({ underWay: 0 }));

/** Resolves to what `isRight` says, unless an allowance is spent or too many guesses wait for their hash. */
export async function limitGuesses(
  app: App,
  allowances: Allowance[],
  isRight: () => Promise<boolean>,
): Promise<boolean> {
  // Read first, so that a refused guess never takes the writer.
  await afterFailure(app, app.reader, allowances);
  const checks = checksOf(app);
  const most = limits.password_checks_at_once;
  if (checks.underWay >= most)
    throw unavailable(`The server is at its limit of ${most} password checks at once.`, "overloaded");
  checks.underWay++;
  return countGuess(app, allowances, isRight).finally(() => checks.underWay--);
}
