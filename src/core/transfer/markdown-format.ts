import { fenced } from "../../contract/fenced.js";
import { MENTION_TOKEN } from "../../contract/mention-scan.js";
import type { HistoryRow, Message } from "../../contract/messages.js";
import type { ExportedRoom, Format } from "./format.js";

const LINE_END = /\r\n?|\n/g;
/** HTML and images act when a file is viewed, and a link definition reaches into other messages. */
const ACTS_ON_THE_PAGE = /<[a-z/!?]|!\[|\]:/i;

const plain = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#&~|$]/g, "\\$&");

const timeOf = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;

/** Text keeps its formatting inside a quote, which ends whatever it leaves open and cannot hold a row's heading. */
function textBody({ content, metadata, attachments }: Message): string {
  const names = new Map(metadata.mentions?.map(({ id, name }) => [id, name]));
  const text = content.replace(
    MENTION_TOKEN,
    (_, id: string) => `@${names.get(id.toLowerCase()) ?? "Unknown"}`,
  );
  const body = ACTS_ON_THE_PAGE.test(text) ? fenced(text) : `> ${text.replace(LINE_END, "\n> ")}`;
  const files = attachments.map(({ name, bytes }) => `Attached: ${plain(name)} (${bytes} bytes)`);
  return [body, ...files].join("\n\n");
}

function section(row: HistoryRow, { sourceIds }: ExportedRoom): string {
  const sender = plain(row.sender_name ?? "Unknown") + (sourceIds.has(row.sender_id) ? " (imported)" : "");
  const heading = `### ${sender} · ${timeOf(row.inserted_at)}`;
  if (row.message_type !== "text") return `${heading} · ${plain(row.message_type)}\n\n${fenced(row.content)}`;
  return `${heading}${row.metadata.pinned ? " · pinned" : ""}\n\n${textBody(row)}`;
}

export const markdownFormat: Format = {
  mediaType: "text/markdown; charset=utf-8",
  extension: "md",
  head: ({ title, exportedAt }) => `# ${plain(title)}\n\nExported ${timeOf(exportedAt)}\n\n`,
  row: section,
  separator: "\n\n",
  tail: "\n",
};
