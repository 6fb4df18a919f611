import { sql } from "kysely";
import type { Memory } from "../../contract/memories.js";
import type { MemoryQuery } from "../../contract/routes/memories.js";
import type { Dialect } from "../../store/engine.js";
import type { App } from "../app.js";
import { invalid } from "../errors.js";
import { workspaceId } from "../identity/workspace.js";
import { mapPage, type Page, paginate } from "../pagination.js";
import { termsOf } from "../search/words.js";
import { memoryView } from "./memories.js";
import type { MemoryFilter } from "./visibility.js";

/** Band's cap on the numbered style. */
const MAX_NUMBERED_PAGE = 50;

function hasWords({ oneOf }: Dialect, query: string): MemoryFilter {
  // The longest word is likely the rarest, so it picks the candidates.
  const [longest, ...others] = termsOf(query).sort((a, b) => b.length - a.length);
  return (eb) => {
    if (!longest) return sql.lit(false);
    const words = eb.selectFrom("memory_words");
    const candidate = eb("id", "in", words.select("memory_id").where("word", "=", longest));
    if (others.length === 0) return candidate;
    const found = words
      .select(sql<number>`count(*)`.as("count"))
      .whereRef("memory_id", "=", "memories.id")
      .where(oneOf("word", others));
    return candidate.and(found, "=", others.length);
  };
}

export async function listMemories(
  app: App,
  inScope: MemoryFilter,
  query: MemoryQuery,
): Promise<Page<Memory>> {
  const { cursor, limit, page, page_size, status, content_query } = query;
  if ((cursor || limit) && (page || page_size)) {
    throw invalid(page ? "/page" : "/page_size", "cannot be combined with cursor or limit");
  }
  let memories = app.reader.db.selectFrom("memories").selectAll().where(inScope);
  if (status !== "all") memories = memories.where("status", "=", status);
  for (const column of ["system", "type", "segment", "chat_room_id"] as const) {
    const value = query[column];
    if (value) memories = memories.where(column, "=", value);
  }
  if (content_query?.trim()) memories = memories.where(hasWords(app.reader.dialect, content_query));
  const paging = { cursor, limit, page, page_size: page_size && Math.min(page_size, MAX_NUMBERED_PAGE) };
  const found = await paginate(memories, { keys: { id: "string" }, order: "desc" }, paging);
  const organizationId = await workspaceId(app);
  return mapPage(found, (row) => memoryView(row, organizationId));
}
