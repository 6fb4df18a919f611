import type { MentionKind, MessageMetadata } from "../../contract/messages.js";
import type { Session } from "../../store/engine.js";
import { Lookup } from "../../store/lookup.js";
import type { DeliveryRow, MessageRow } from "../../store/tables/rooms.js";
import { groupBy } from "../collections.js";

/** Names and handles are looked up when a message is read. */
export interface StoredMention {
  id: string;
  kind: MentionKind;
}

/** The `metadata` column of a text message. */
export type TextMetadata = Pick<MessageMetadata, "delegation" | "resolves" | "retry_of" | "retried_for"> & {
  mentions?: StoredMention[];
  [other: string]: unknown;
};

export interface StoredMessage {
  row: MessageRow;
  deliveries: DeliveryRow[];
}

const messagesByIds = new Lookup("messages");
const deliveriesOfMessages = new Lookup("deliveries");

/** In the order of `ids`, without those that are gone. */
export async function loadMessages(session: Session, ids: string[]): Promise<StoredMessage[]> {
  if (ids.length === 0) return [];
  const [rows, deliveries] = await Promise.all([
    session.run(messagesByIds, { ids }),
    session.run(deliveriesOfMessages, { ids }),
  ]);
  const deliveriesOf = groupBy(deliveries, (delivery) => delivery.message_id);
  const found = new Map(rows.map((row) => [row.id, { row, deliveries: deliveriesOf.get(row.id) ?? [] }]));
  return ids.flatMap((id) => found.get(id) ?? []);
}

export function textMetadata(row: Pick<MessageRow, "metadata">): TextMetadata {
  return JSON.parse(row.metadata);
}

/** Those whom a text message calls on, as opposed to those it only refers to. */
export function mentionedIn(row: Pick<MessageRow, "metadata">): string[] {
  return (textMetadata(row).mentions ?? []).filter(({ kind }) => kind === "mention").map(({ id }) => id);
}

export function actorsNamedIn({ row }: StoredMessage): string[] {
  const mentions = row.type === "text" ? (textMetadata(row).mentions ?? []) : [];
  return [row.sender_id, ...mentions.map(({ id }) => id)];
}
