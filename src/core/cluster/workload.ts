import { sql } from "kysely";
import type { App } from "../app.js";
import { SECOND } from "../clock.js";

export interface Backlog {
  mentions: number;
  oldestSeconds: number;
}

/** Mentions that an agent has yet to finish, but for those that are parked or held. */
export async function readBacklog(app: App): Promise<Backlog> {
  const { mentions, oldest } = await app.reader.db
    .selectFrom("deliveries")
    .select([sql<number>`count(*)`.as("mentions"), sql<number | null>`min(seq)`.as("oldest")])
    .where("due_at", "is not", null)
    .executeTakeFirstOrThrow();
  const ageMs = oldest === null ? 0 : app.clock.now() - oldest / 1000;
  return { mentions, oldestSeconds: Math.max(0, ageMs / SECOND) };
}
