import { z } from "zod";
import {
  ActorType,
  boundedBytes,
  boundedText,
  Id,
  IdInput,
  Metadata,
  MetadataInput,
  Timestamp,
  visible,
} from "./fields.js";
import { limits } from "./limits.js";

export const PostedEventType = z.enum(["tool_call", "tool_result", "thought", "error", "task", "attention"]);
export const EventType = z.enum([...PostedEventType.options, "participant", "system"]);
export type EventType = z.infer<typeof EventType>;
export const MessageType = z.enum(["text", ...EventType.options]);
export type MessageType = z.infer<typeof MessageType>;

export const MentionKind = z.enum(["mention", "reference"]);
export type MentionKind = z.infer<typeof MentionKind>;

export const Mention = z
  .object({
    id: Id,
    name: z.string(),
    handle: z.string().nullable(),
    type: z.enum(["user", "agent", "tool"]).nullable(),
    kind: MentionKind.describe("Only `mention` wakes an agent."),
    avatar_url: z.string().nullable(),
  })
  .meta({ id: "Mention" });
export type Mention = z.infer<typeof Mention>;

export const Attachment = z
  .object({
    id: Id,
    name: z.string(),
    bytes: z.number().int(),
    sha256: z.string(),
    content_type: z.string(),
    has_thumb: z.boolean(),
    expires_at: Timestamp.nullable(),
  })
  .meta({ id: "Attachment" });
export type Attachment = z.infer<typeof Attachment>;

export const Attempt = z.object({
  attempt_number: z.number().int(),
  status: z.enum(["processing", "success", "failed"]),
  started_at: Timestamp,
  completed_at: Timestamp.nullable(),
  error: z.string().nullable(),
});
export type Attempt = z.infer<typeof Attempt>;

export const DeliveryStatus = z
  .object({
    status: z.enum(["delivered", "processing", "processed", "failed"]),
    current_attempt: z.number().int(),
    delivered_at: Timestamp.nullable(),
    processed_at: Timestamp.nullable(),
    attempts: z.array(Attempt),
  })
  .meta({ id: "DeliveryStatus" });
export type DeliveryStatus = z.infer<typeof DeliveryStatus>;

export const Withheld = z.enum(["held", "parked", "skipped"]);
export type Withheld = z.infer<typeof Withheld>;

export const Delegation = z.object({
  version: z.literal(1),
  originator: z.object({ uuid: Id, handle: z.string(), display_name: z.string() }),
  message_id: Id,
  minted_at: Timestamp,
  hop: z.null(),
});
export type Delegation = z.infer<typeof Delegation>;

export const MessageMetadata = z.looseObject({
  mentions: z.array(Mention).optional(),
  delivery_status: z
    .record(z.string(), DeliveryStatus)
    .optional()
    .describe("By agent id. A mentioned agent has no entry until the message reaches it."),
  withheld: z
    .record(z.string(), Withheld)
    .optional()
    .describe("By agent id: why the server does not offer this message to that agent."),
  delegation: Delegation.optional(),
  resolves: Id.optional().describe("The attention event that this message answers."),
  reply_chain: z
    .array(Id)
    .optional()
    .describe(
      "Who handed this work to whom, from the first to ask down to the sender, as the sender gave it.",
    ),
  retry_of: Id.optional().describe("The message that this one repeats."),
  retried_for: z.array(Id).optional().describe("The agents to which a copy of this message was sent."),
  imported: z.literal(true).optional().describe("From an imported file, which alone vouches for the sender."),
});
export type MessageMetadata = z.infer<typeof MessageMetadata>;

const rowFields = {
  id: Id,
  chat_room_id: Id,
  content: z.string(),
  sender_id: Id,
  sender_type: ActorType,
  inserted_at: Timestamp,
  updated_at: Timestamp,
};

export const Message = z
  .object({
    ...rowFields,
    message_type: z.literal("text"),
    sender_name: z.string().optional(),
    metadata: MessageMetadata,
    attachments: z.array(Attachment),
  })
  .meta({ id: "Message" });
export type Message = z.infer<typeof Message>;

export const RoomEvent = z
  .object({
    ...rowFields,
    message_type: EventType,
    sender_name: z.string().nullable(),
    thread_id: Id.nullable(),
    metadata: Metadata,
  })
  .meta({ id: "Event" });
export type RoomEvent = z.infer<typeof RoomEvent>;

/** An event as a listing returns it, which is in the shape of a message. */
export const ListedEvent = RoomEvent.extend({
  sender_name: z.string().optional(),
  attachments: z.array(Attachment),
}).meta({ id: "ListedEvent" });

export const HistoryRow = z.discriminatedUnion("message_type", [Message, ListedEvent]);
export type HistoryRow = z.infer<typeof HistoryRow>;

export const TextContent = visible(boundedText(limits.text_characters));

export const MentionInput = z.object({
  id: IdInput.nullish(),
  handle: z.string().nullish(),
  name: z.string().nullish(),
  // Checked with the other mention rules, because a bad kind has an error code of its own.
  kind: z.unknown().optional().meta({ type: "string", enum: MentionKind.options }),
});
export type MentionInput = z.infer<typeof MentionInput>;

export const NewMessage = z.object({
  content: TextContent,
  mentions: z
    .array(MentionInput)
    .max(limits.mentions_per_message, `has more than the limit of ${limits.mentions_per_message} entries`)
    .nullish(),
  attachment_ids: z
    .array(IdInput)
    .max(limits.attachments_per_message, `has more than the limit of ${limits.attachments_per_message} files`)
    .nullish(),
  metadata: z
    .object({
      resolves: IdInput.optional().describe("The attention event that this message answers."),
      reply_chain: z.array(IdInput).max(limits.mentions_per_message).optional(),
    })
    .nullish()
    .describe("Other keys are ignored."),
});
export type NewMessage = z.infer<typeof NewMessage>;

export const SentMessage = z
  .object({
    id: Id,
    success: z.boolean(),
    recipients: z.array(z.object({ id: Id, handle: z.string(), name: z.string() })),
    warnings: z
      .array(
        z.object({
          code: z.enum(["participant_not_mentioned", "wake_up_held"]),
          message: z.string(),
          handle: z.string(),
        }),
      )
      .optional(),
  })
  .meta({ id: "SentMessage" });
export type SentMessage = z.infer<typeof SentMessage>;

/** Listings give events the shape of messages, where a reader would take this for the server's envelope. */
const namesOriginator = (value: unknown): boolean => value instanceof Object && "originator" in value;

export const NewEvent = z.object({
  content: visible(boundedBytes(limits.event_content_bytes)),
  message_type: PostedEventType,
  metadata: MetadataInput.refine(({ delegation }) => !namesOriginator(delegation), {
    path: ["delegation"],
    error: "names an originator, which only the server may do",
  }).nullish(),
  thread_id: IdInput.nullish(),
});
export type NewEvent = z.infer<typeof NewEvent>;

export const AttentionKind = z.enum(["question", "assumption", "failure", "review"]);
export const AttentionMetadata = z.object({
  kind: AttentionKind,
  blocking: z.boolean().nullish(),
  task_id: IdInput.nullish(),
  resolves: IdInput.nullish(),
});

export const PostedEvent = z.object({ id: Id, message_type: PostedEventType, success: z.boolean() });
export type PostedEvent = z.infer<typeof PostedEvent>;

export const QueueFilter = z.enum(["pending", "processing", "processed", "failed", "all"]);
export type QueueFilter = z.infer<typeof QueueFilter>;

export const MarkResult = z.object({
  id: Id,
  status: z.enum(["processing", "processed", "failed"]),
  attempt_number: z.number().int(),
  success: z.boolean(),
});
export type MarkResult = z.infer<typeof MarkResult>;
