import { readableText } from "../client/readable-text.js";
import type { CursorMetadata, PageMetadata } from "../contract/envelopes.js";
import type { Attachment, HistoryRow, SentMessage } from "../contract/messages.js";
import type { App } from "../core/app.js";
import { loadNames } from "../core/identity/actors.js";
import { labelOf, type Named } from "../core/names.js";
import { excerpt } from "../core/search/excerpt.js";
import { clip } from "../core/text.js";

/** A model pays for each character, so a list shows the start of a long row. */
export const LISTED_CHARACTERS = 2000;

/** Clients refuse or cut a result of some 25,000 tokens, so the rows of one result share this much. */
const CHARACTERS_PER_RESULT = 40_000;

export const timeView = (time: string): string => `${time.slice(0, 19)}Z`;

export function fileView({
  id,
  name,
  content_type,
  bytes,
}: Pick<Attachment, "id" | "name" | "content_type" | "bytes">): object {
  return { id, name, content_type, bytes };
}

/** Rows as a model reads them: handles in place of ids, and nothing that is empty. */
export async function rowViews(
  app: App,
  rows: readonly HistoryRow[],
  shorten = (text: string): string => clip(text, Math.ceil(CHARACTERS_PER_RESULT / rows.length)),
): Promise<object[]> {
  const senders = await loadNames(
    app.reader,
    rows.map(({ sender_id }) => sender_id),
  );
  return rows.map((row) => {
    const whole = readableText(row);
    const text = shorten(whole);
    const files = row.attachments.map(fileView);
    return {
      id: row.id,
      from: labelOf(senders.get(row.sender_id) ?? { id: row.sender_id, name: row.sender_name ?? "Unknown" }),
      at: timeView(row.inserted_at),
      imported: row.metadata.imported === true || undefined,
      event: row.message_type === "text" ? undefined : row.message_type,
      text,
      shortened: text !== whole || undefined,
      files: files.length > 0 ? files : undefined,
    };
  });
}

/** The same for a list, where a long row shows its start or, for a search, its first match. */
export function listViews(app: App, rows: readonly HistoryRow[], query = ""): Promise<object[]> {
  const max = Math.min(LISTED_CHARACTERS, Math.floor(CHARACTERS_PER_RESULT / rows.length));
  return rowViews(app, rows, (text) => excerpt(text, query, max));
}

/** As much of one row as a result holds, from `offset` on. */
export async function partView(app: App, row: HistoryRow, offset: number): Promise<object> {
  const whole = readableText(row);
  // Never ends between the halves of a surrogate pair.
  const part = whole.slice(offset, offset + CHARACTERS_PER_RESULT).replace(/[\ud800-\udbff]$/u, "");
  const end = offset + part.length;
  return {
    messages: await rowViews(app, [row], () => part),
    next_offset: end < whole.length ? end : undefined,
  };
}

export function actorView(actor: Named & { type: string; description?: string | null | undefined }): object {
  const type = actor.type === "User" ? "person" : "agent";
  return { handle: labelOf(actor), name: actor.name, type, description: actor.description ?? undefined };
}

export const nextCursor = ({ next_cursor }: Pick<CursorMetadata, "next_cursor">): object => ({
  next_cursor: next_cursor ?? undefined,
});

export const nextPage = (...lists: PageMetadata[]): object => ({
  next_page: lists.filter(({ page, total_pages }) => page < total_pages).map(({ page }) => page + 1)[0],
});

export function sentView({ id, recipients, warnings }: SentMessage): object {
  return {
    id,
    notified: recipients.map(labelOf),
    warning: warnings?.map(({ message }) => message).join(" "),
  };
}
