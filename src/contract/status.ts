import { z } from "zod";
import { Count, Id, Timestamp } from "./fields.js";
import { ActorRef, BudgetUnit } from "./inbox.js";
import { limits } from "./limits.js";

export const AgentState = z.enum([
  "idle",
  "queued",
  "working",
  "busy_elsewhere",
  "awaiting_answer",
  "offline",
  "not_listening",
  "silent",
  "stopped",
  "blocked",
  "held_by_loop",
  "held_by_budget",
  "backing_off",
  "parked",
]);
export type AgentState = z.infer<typeof AgentState>;

export const TokenUsage = z
  .object({
    input_tokens: Count,
    output_tokens: Count,
    cache_read_tokens: Count,
    cache_write_tokens: Count,
    total_tokens: Count.describe("Input plus output, which is what a token budget counts."),
  })
  .meta({ id: "TokenUsage" });
export type TokenUsage = z.infer<typeof TokenUsage>;

const usage = TokenUsage.nullable().describe("Null means not reported, which is not zero.");

export const QueueCounts = z
  .object({ waiting: Count, processing: Count, failed: Count, parked: Count, held: Count })
  .describe(`Counting stops at ${limits.queue_count}.`);
export type QueueCounts = z.infer<typeof QueueCounts>;

export const AgentStatus = z
  .object({
    agent: ActorRef,
    chat_room_id: Id,
    room_title: z.string(),
    state: AgentState,
    text: z.string().describe("The state as one plain sentence."),
    since: Timestamp.nullable().describe("When the state began, where that is known."),
    connected: z.boolean(),
    retry_at: Timestamp.nullable().describe("When a message that is backing off is next offered."),
    queue: QueueCounts,
    waiting: z
      .object({ message_id: Id, sender: ActorRef, since: Timestamp })
      .nullable()
      .describe("The oldest mention that the agent has not finished: who waits for it, and since when."),
    usage,
  })
  .meta({ id: "AgentStatus", description: "Why one agent is, or is not, answering in one room." });
export type AgentStatus = z.infer<typeof AgentStatus>;

export const RoomSupervision = z
  .object({
    chat_room_id: Id,
    agents: z.array(AgentStatus),
    usage,
    agent_messages: Count.describe("Text that agents have sent, which is what a message budget counts."),
    budget_spent: BudgetUnit.nullable().describe("The budget that holds wake-ups now, if any."),
    loops: z.array(z.array(Id)).describe("Each set of agents whose wake-ups of each other are held."),
  })
  .meta({ id: "RoomSupervision" });
export type RoomSupervision = z.infer<typeof RoomSupervision>;

export const AgentTotals = z.object({ connected: z.boolean(), usage });
export type AgentTotals = z.infer<typeof AgentTotals>;
