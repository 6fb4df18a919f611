import { type SelectQueryBuilder, sql } from "kysely";
import type { SortOrder } from "../../contract/envelopes.js";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { Tables } from "../../store/tables/index.js";
import { countRows } from "../pagination.js";
import { BLOCK, GROUP, series } from "./tallies.js";

/** Selects the `seq` of some of a room's rows, from an index that holds them in order. */
export type Source = SelectQueryBuilder<Tables, never, { seq: number }>;

/** A list of some of a room's rows. No row may come from two sources. */
export interface Selection {
  sources: readonly Source[];
  /** The tallies that together count the rows of `sources`. */
  series: string[];
  /** A few more rows, which no tally counts. */
  untallied?: Source;
}

/** Inclusive bounds on `seq`. */
export interface Range {
  first: number;
  last: number;
}

interface Span extends Range {
  count: number;
  isGroup: boolean;
}

const talliesInRange = prepare<Range & { roomId: string; level: number; names: string[] }>()(
  (db, { roomId, level, names, first, last }, { oneOf }) =>
    db
      .selectFrom("log_tallies")
      .select(["first_seq as first", sql<number>`max(last_seq)`.as("last")])
      .select(
        sql<number>`sum(case when series = ${sql.lit(series.blocks)} then 0 else count end)`.as("count"),
      )
      .where("room_id", "=", roomId)
      .where("level", "=", level)
      .where(oneOf("series", names))
      .where("first_seq", ">=", first)
      .where("first_seq", "<=", last)
      .groupBy("first_seq")
      .orderBy("first_seq"),
);

const EVERYTHING: Range = { first: 0, last: Number.MAX_SAFE_INTEGER };

/** Counts and pages a selection, reading rows only from the blocks that a bound or the page falls in. */
export class LogReader {
  readonly #untallied: Promise<{ seq: number }[]> | undefined;

  constructor(
    readonly session: Session,
    readonly roomId: string,
    readonly selection: Selection,
  ) {
    this.#untallied = selection.untallied?.execute();
  }

  /** The range cut into counted spans, oldest first. */
  async spansOf(range: Range): Promise<Span[]> {
    const groups = await this.#tallied(GROUP, EVERYTHING);
    const first = Math.max(range.first, (groups.at(-1)?.last ?? 0) + 1);
    const fresh = first <= range.last ? [await this.#counted({ first, last: range.last })] : [];
    return [...(await this.#within(groups, range)), ...fresh];
  }

  async count(range: Range): Promise<number> {
    return totalOf(await this.spansOf(range));
  }

  /** The `seq` of up to `limit` rows of the spans, after the first `offset`. */
  async take(spans: Span[], order: SortOrder, offset: number, limit: number): Promise<number[]> {
    const found: number[] = [];
    let toSkip = offset;
    for (const span of order === "asc" ? spans : [...spans].reverse()) {
      const wanted = limit - found.length;
      if (wanted === 0) break;
      if (toSkip < span.count && span.isGroup) {
        found.push(...(await this.take(await this.#tallied(BLOCK, span), order, toSkip, wanted)));
      } else if (toSkip < span.count) {
        const rows = await this.#rows(span).orderBy("seq", order).limit(wanted).offset(toSkip).execute();
        found.push(...rows.map(({ seq }) => seq));
      }
      toSkip = Math.max(0, toSkip - span.count);
    }
    return found;
  }

  async #within(spans: Span[], range: Range): Promise<Span[]> {
    const inside: Span[] = [];
    for (const span of spans) {
      const overlap = { first: Math.max(span.first, range.first), last: Math.min(span.last, range.last) };
      if (span.count === 0 || overlap.first > overlap.last) continue;
      if (overlap.first === span.first && overlap.last === span.last) inside.push(span);
      else if (span.isGroup) inside.push(...(await this.#within(await this.#tallied(BLOCK, span), range)));
      else inside.push(await this.#counted(overlap));
    }
    return inside;
  }

  async #tallied(level: number, { first, last }: Range): Promise<Span[]> {
    const names = [series.blocks, ...this.selection.series];
    const [spans, untallied = []] = await Promise.all([
      this.session.run(talliesInRange, { roomId: this.roomId, level, names, first, last }),
      this.#untallied,
    ]);
    return spans.map(({ first, last, count }) => ({
      first,
      last,
      count: count + untallied.filter(({ seq }) => seq >= first && seq <= last).length,
      isGroup: level === GROUP,
    }));
  }

  async #counted(range: Range): Promise<Span> {
    return { ...range, count: await countRows(this.#rows(range)), isGroup: false };
  }

  #rows({ first, last }: Range) {
    const { sources, untallied } = this.selection;
    const merged = [...sources, ...(untallied ? [untallied] : [])]
      .map((source) => source.where(sql<boolean>`seq between ${first} and ${last}`))
      .reduce((all, source) => all.unionAll(source));
    return this.session.db.selectFrom(merged.as("log")).select("seq");
  }
}

export function totalOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { count }) => sum + count, 0);
}
