import type { InboxKind } from "../../contract/inbox.js";
import type { Flag } from "./identity.js";

/** Something that needs a person. The row lasts as long as its cause, and holds none of the room's text. */
export interface InboxItemRow {
  id: string;
  room_id: string;
  kind: InboxKind;
  /** Tells this cause from the room's others of the same kind. */
  subject: string;
  agent_id: string | null;
  message_id: string | null;
  /** For a stall, its cause. */
  cause: string | null;
  /** JSON: the agents that may read what the item shows, or null for all in the room. */
  readers: string;
  /** JSON: the fields of the item's kind. */
  details: string;
  since: number;
  inserted_at: number;
}

/** An item in one person's inbox. */
export interface InboxEntryRow {
  user_id: string;
  item_id: string;
  room_id: string;
  dismissed: Flag;
}

/** The sums of one agent's reports in one room. No row means that it has reported nothing. */
export interface TokenUsageRow {
  room_id: string;
  agent_id: string;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
}

/** A webhook request that its receiver has yet to accept. */
export interface WebhookPostRow {
  /** The item's id. */
  id: string;
  body: string;
  attempts: number;
  due_at: number;
}

export interface SupervisionTables {
  inbox_items: InboxItemRow;
  inbox_entries: InboxEntryRow;
  token_usage: TokenUsageRow;
  webhook_posts: WebhookPostRow;
}
