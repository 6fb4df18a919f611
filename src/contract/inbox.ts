import { z } from "zod";
import { actorNames, Id, Timestamp } from "./fields.js";
import { AttentionKind } from "./messages.js";

export const ActorRef = z.object(actorNames).meta({ id: "ActorRef" });
export type ActorRef = z.infer<typeof ActorRef>;

export const InboxKind = z.enum(["attention", "stalled", "failed", "loop", "budget"]);
export type InboxKind = z.infer<typeof InboxKind>;

export const StallCause = z.enum(["offline", "not_listening", "silent", "quiet"]);
export type StallCause = z.infer<typeof StallCause>;

export const BudgetUnit = z.enum(["tokens", "messages"]);
export type BudgetUnit = z.infer<typeof BudgetUnit>;

const Item = z.object({
  id: Id,
  chat_room_id: Id,
  room_title: z.string(),
  text: z.string().describe("One plain sentence that says what is the matter."),
  since: Timestamp.describe("When the cause began."),
  inserted_at: Timestamp,
});

const AboutMessage = Item.extend({
  agent: ActorRef,
  message_id: Id,
  sender: ActorRef.nullable().describe("Who wrote the message. Null once it is deleted."),
  excerpt: z.string().describe("The start of the message, with its mentions as names."),
});

export const InboxItem = z
  .discriminatedUnion("kind", [
    AboutMessage.extend({
      kind: z.literal("attention"),
      attention_kind: AttentionKind,
      blocking: z.boolean(),
    }),
    AboutMessage.extend({ kind: z.literal("stalled"), cause: StallCause }),
    AboutMessage.extend({
      kind: z.literal("failed"),
      parked: z.boolean(),
      attempt_count: z.number().int(),
      errors: z.array(z.string()).describe("Of the latest attempts, oldest first."),
    }),
    Item.extend({ kind: z.literal("loop"), agents: z.array(ActorRef) }),
    Item.extend({ kind: z.literal("budget"), unit: BudgetUnit, limit: z.number().int() }),
  ])
  .meta({ id: "InboxItem" });
export type InboxItem = z.infer<typeof InboxItem>;

export const WebhookBody = z
  .object({
    type: z.literal("inbox_item.created"),
    timestamp: Timestamp,
    text: z.string().describe("One line, escaped for Slack."),
    data: InboxItem,
  })
  .meta({ id: "WebhookBody" });
export type WebhookBody = z.infer<typeof WebhookBody>;
