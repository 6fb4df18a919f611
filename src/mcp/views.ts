import { readableText } from "../client/readable-text.js";
import type { CursorMetadata, PageMetadata } from "../contract/envelopes.js";
import type { HistoryRow, SentMessage } from "../contract/messages.js";
import type { App } from "../core/app.js";
import { loadNames } from "../core/identity/actors.js";
import { labelOf, type Named } from "../core/names.js";
import { clip } from "../core/text.js";

/** A model pays for each character, so a list shows the start of a long row. */
export const LISTED_CHARACTERS = 2000;

/** Rows as a model reads them: handles in place of ids, and nothing that is empty. */
export async function rowViews(
  app: App,
  rows: readonly HistoryRow[],
  maxCharacters = Infinity,
): Promise<object[]> {
  const senders = await loadNames(
    app.reader,
    rows.map(({ sender_id }) => sender_id),
  );
  return rows.map((row) => {
    const whole = readableText(row);
    const text = clip(whole, maxCharacters);
    const files = row.attachments.map(({ id, name, content_type, bytes }) => ({
      id,
      name,
      content_type,
      bytes,
    }));
    return {
      id: row.id,
      from: labelOf(senders.get(row.sender_id) ?? { id: row.sender_id, name: row.sender_name ?? "Unknown" }),
      at: `${row.inserted_at.slice(0, 19)}Z`,
      event: row.message_type === "text" ? undefined : row.message_type,
      text,
      shortened: text !== whole || undefined,
      files: files.length > 0 ? files : undefined,
    };
  });
}

export function actorView(actor: Named & { type: string; description?: string | null | undefined }): object {
  const type = actor.type === "User" ? "person" : "agent";
  return { handle: labelOf(actor), name: actor.name, type, description: actor.description ?? undefined };
}

export const nextCursor = ({ next_cursor }: Pick<CursorMetadata, "next_cursor">): object => ({
  next_cursor: next_cursor ?? undefined,
});

export const nextPage = ({ page, total_pages }: PageMetadata): object => ({
  next_page: page < total_pages ? page + 1 : undefined,
});

export function sentView({ id, recipients, warnings }: SentMessage): object {
  return {
    id,
    notified: recipients.map(labelOf),
    warning: warnings?.map(({ message }) => message).join(" "),
  };
}
