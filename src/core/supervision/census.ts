import { sql } from "kysely";
import { StallCause } from "../../contract/inbox.js";
import type { App } from "../app.js";

/** Open stalls in the whole workspace, dismissed or not. Every cause is there, if only as zero. */
export async function countStalls({ reader }: App): Promise<[StallCause, number][]> {
  const groups = await reader.db
    .selectFrom("inbox_items")
    .select(["cause", sql<number>`count(*)`.as("count")])
    .where("cause", "is not", null)
    .groupBy("cause")
    .execute();
  return StallCause.options.map((cause) => [
    cause,
    groups.find((group) => group.cause === cause)?.count ?? 0,
  ]);
}
