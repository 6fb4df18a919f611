import { type SelectQueryBuilder, sql } from "kysely";
import type {
  CursorMetadata,
  ListMetadata,
  ListQuery,
  PageMetadata,
  SortOrder,
} from "../contract/envelopes.js";
import { limits } from "../contract/limits.js";
import { invalid } from "./errors.js";

export interface Sort {
  /** Columns that together are unique, each with the type of its values. */
  keys: Record<string, "number" | "string">;
  order: SortOrder;
}

export interface Page<Row, Metadata = ListMetadata> {
  data: Row[];
  metadata: Metadata;
}

type Select<Db, From extends keyof Db, Row> = SelectQueryBuilder<Db, From, Row>;

const DEFAULT_SIZE = 20;

export function pageSize(query: ListQuery, defaultSize = DEFAULT_SIZE): number {
  return Math.min(query.limit ?? query.page_size ?? defaultSize, limits.page_size);
}

export function pageMetadata(page: number, size: number, total: number): PageMetadata {
  // Band's TypeScript SDK rejects a count of zero pages.
  return { page, page_size: size, total_count: total, total_pages: Math.max(1, Math.ceil(total / size)) };
}

export async function countRows<Db, From extends keyof Db, Row>(
  rows: Select<Db, From, Row>,
): Promise<number> {
  const counted = await rows
    .clearSelect()
    .select(sql<number>`count(*)`.as("count"))
    .executeTakeFirstOrThrow();
  return (counted as { count: number }).count;
}

const sortName = (sort: Sort): string => `${Object.keys(sort.keys).join()} ${sort.order}`;

/** `last` holds the sort keys of the page's last row, if more rows follow. */
export function cursorMetadata(sort: Sort, limit: number, last: unknown[] | undefined): CursorMetadata {
  const cursor = last && Buffer.from(JSON.stringify([sortName(sort), ...last])).toString("base64url");
  return { has_more: last !== undefined, limit, next_cursor: cursor ?? null };
}

export function readCursor(cursor: string, sort: Sort): unknown[] {
  const types = Object.values(sort.keys);
  const fits = (value: unknown, index: number): boolean =>
    types[index] === "number"
      ? Number.isSafeInteger(value)
      : typeof value === "string" && !value.includes("\0");
  try {
    const [name, ...values] = JSON.parse(Buffer.from(cursor, "base64url").toString());
    if (name === sortName(sort) && values.length === types.length && values.every(fits)) return values;
  } catch {
    // Refused below, like any other cursor that is not ours.
  }
  throw invalid("/cursor", "is not one that this list returned for this sort order");
}

/** One page by keyset. `offset` skips further rows. */
export async function cursorPage<Db, From extends keyof Db, Row>(
  rows: Select<Db, From, Row>,
  sort: Sort,
  query: ListQuery,
  { defaultSize = DEFAULT_SIZE, offset = 0 } = {},
): Promise<Page<Row, CursorMetadata>> {
  const limit = pageSize(query, defaultSize);
  const keys = Object.keys(sort.keys).map((key) => sql.ref(key));
  let page = rows.select(keys.map((key, index) => key.as(`cursor_${index}`))) as unknown as typeof rows;
  if (query.cursor) {
    const beyond = sql.raw(sort.order === "asc" ? ">" : "<");
    page = page.where(
      sql<boolean>`(${sql.join(keys)}) ${beyond} (${sql.join(readCursor(query.cursor, sort))})`,
    );
  }
  for (const key of keys) page = page.orderBy(key, sort.order);
  const found = await page
    .limit(limit + 1)
    .offset(offset)
    .execute();
  const last = found.length > limit ? (found[limit - 1] as Record<string, unknown>) : undefined;
  const position = last && keys.map((_, index) => last[`cursor_${index}`]);
  return { data: found.slice(0, limit) as Row[], metadata: cursorMetadata(sort, limit, position) };
}

/** One page in either style. Without a cursor, the reply carries the fields of both. */
export async function paginate<Db, From extends keyof Db, Row>(
  rows: Select<Db, From, Row>,
  sort: Sort,
  query: ListQuery,
  defaultSize = DEFAULT_SIZE,
): Promise<Page<Row>> {
  if (query.cursor) return cursorPage(rows, sort, query, { defaultSize });
  const size = pageSize(query, defaultSize);
  const number = query.page ?? 1;
  const [page, total] = await Promise.all([
    cursorPage(rows, sort, query, { defaultSize, offset: (number - 1) * size }),
    countRows(rows),
  ]);
  return { data: page.data, metadata: { ...page.metadata, ...pageMetadata(number, size, total) } };
}

/** One page of a list that has page numbers only. `rows` brings its own order. */
export async function numberedPage<Db, From extends keyof Db, Row>(
  rows: Select<Db, From, Row>,
  query: Pick<ListQuery, "page" | "page_size">,
): Promise<Page<Row, PageMetadata>> {
  const size = pageSize(query);
  const number = query.page ?? 1;
  const [data, total] = await Promise.all([
    rows
      .limit(size)
      .offset((number - 1) * size)
      .execute(),
    countRows(rows.clearOrderBy()),
  ]);
  return { data: data as Row[], metadata: pageMetadata(number, size, total) };
}

export function mapPage<Row, View, Metadata>(
  page: Page<Row, Metadata>,
  view: (row: Row) => View,
): Page<View, Metadata> {
  return { data: page.data.map(view), metadata: page.metadata };
}

/** Band's clients disagree on which of the two keys they read. */
export function withMeta<Row, Metadata>(page: Page<Row, Metadata>): Page<Row, Metadata> & { meta: Metadata } {
  return { ...page, meta: page.metadata };
}
