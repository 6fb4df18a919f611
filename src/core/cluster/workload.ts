import { sql } from "kysely";
import { InboxKind } from "../../contract/inbox.js";
import type { App } from "../app.js";
import { SECOND } from "../clock.js";
import { selectDue } from "../deliveries/offers.js";

export interface Backlog {
  mentions: number;
  oldestSeconds: number;
}

/** Mentions that an agent has yet to finish, but for those that it will not be offered as things stand. */
export async function readBacklog(app: App): Promise<Backlog> {
  const { mentions, oldest } = await selectDue(app.reader.db)
    .clearSelect()
    .select([sql<number>`count(*)`.as("mentions"), sql<number | null>`min(seq)`.as("oldest")])
    .executeTakeFirstOrThrow();
  const ageMs = oldest === null ? 0 : app.clock.now() - oldest / 1000;
  return { mentions, oldestSeconds: Math.max(0, ageMs / SECOND) };
}

/** How many things need a person now, such as stalls, by kind. */
export async function countInboxItems({ reader }: App): Promise<Record<InboxKind, number>> {
  const rows = await reader.db
    .selectFrom("inbox_items")
    .select(["kind", sql<number>`count(*)`.as("count")])
    .groupBy("kind")
    .execute();
  const counts = InboxKind.options.map((kind) => [kind, rows.find((row) => row.kind === kind)?.count ?? 0]);
  return Object.fromEntries(counts);
}
