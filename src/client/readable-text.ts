import { MENTION_TOKEN } from "../contract/mention-scan.js";
import type { HistoryRow, Mention } from "../contract/messages.js";

/** A row's content with each `@[[id]]` token as `@handle`. */
export function readableText({ content, metadata }: Pick<HistoryRow, "content" | "metadata">): string {
  // An event's metadata is whatever its sender put there.
  const mentions: (Mention | null)[] = Array.isArray(metadata.mentions) ? metadata.mentions : [];
  const names = new Map(mentions.map((mention) => [mention?.id, mention?.handle ?? mention?.name]));
  return content.replace(MENTION_TOKEN, (token, id: string) => {
    const name = names.get(id.toLowerCase());
    return name ? `@${name}` : token;
  });
}
