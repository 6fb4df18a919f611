import { sql } from "kysely";
import type { JsonObject } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import type { TokenUsage } from "../../contract/status.js";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { TokenUsageRow } from "../../store/tables/supervision.js";
import type { Ledger } from "../rooms/ledger.js";

const FIELDS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;
type Field = (typeof FIELDS)[number];
export type Tokens = Record<Field, number>;

function byField<Value>(valueFor: (field: Field) => Value): Record<Field, Value> {
  return Object.fromEntries(FIELDS.map((field) => [field, valueFor(field)])) as Record<Field, Value>;
}

/** Some providers count cached tokens inside the input and others beside it, so adding them could count twice. */
export const totalOf = (tokens: Tokens): number => tokens.input_tokens + tokens.output_tokens;

const isCount = (value: unknown): value is number =>
  typeof value === "number" && value >= 0 && value <= limits.tokens_per_report;

/** An event's metadata is free-form, so what is not a count is passed over, and the event still accepted. */
export function reportedTokens(metadata: JsonObject | null | undefined): Tokens | undefined {
  const report = metadata?.band_usage as JsonObject | null | undefined;
  if (!report || !FIELDS.some((field) => isCount(report[field]))) return undefined;
  return byField((field) => (isCount(report[field]) ? Math.round(report[field]) : 0));
}

const addUsage = prepare<TokenUsageRow>()((db, row) =>
  db
    .insertInto("token_usage")
    .values({ room_id: row.room_id, agent_id: row.agent_id, ...byField((field) => row[field]) })
    .onConflict((conflict) =>
      conflict
        .columns(["room_id", "agent_id"])
        .doUpdateSet(
          byField((field) => sql<number>`token_usage.${sql.ref(field)} + excluded.${sql.ref(field)}`),
        ),
    ),
);

const unsaved = new WeakMap<Ledger, TokenUsageRow[]>();

/** A batch's reports go to the store together, in one round trip. */
export function recordTokens(ledger: Ledger, report: TokenUsageRow): void {
  if (unsaved.get(ledger)?.push(report)) return;
  const reports = [report];
  unsaved.set(ledger, reports);
  ledger.followUp(async () => void (await Promise.all(reports.map((row) => ledger.tx.run(addUsage, row)))));
}

export function readUsage({ db }: Session, of: "room_id" | "agent_id", id: string): Promise<TokenUsageRow[]> {
  return db.selectFrom("token_usage").selectAll().where(of, "=", id).execute();
}

/** Null if nothing was reported. */
export function sumUsage(rows: readonly Tokens[]): TokenUsage | null {
  if (rows.length === 0) return null;
  const tokens = byField((field) => rows.reduce((sum, row) => sum + row[field], 0));
  return { ...tokens, total_tokens: totalOf(tokens) };
}
