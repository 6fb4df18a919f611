import { z } from "zod";
import { boundedText, Id, TimeInput, Timestamp } from "./fields.js";

export const Execution = z
  .object({
    id: Id,
    agent_id: Id,
    chat_room_id: Id,
    status: z.enum(["waiting", "running"]),
    stopped_at: Timestamp.nullable(),
    inserted_at: Timestamp,
    updated_at: Timestamp,
  })
  .meta({ id: "Execution", description: "One agent in one room." });
export type Execution = z.infer<typeof Execution>;

export const ControlMode = z.enum(["interrupt", "stop", "play"]);
export type ControlMode = z.infer<typeof ControlMode>;

export const Control = z
  .object({
    type: z.literal("agent.control"),
    mode: ControlMode,
    scope: z.enum(["agent", "room"]),
    agent_id: Id,
    execution_id: Id.nullable(),
    room_id: Id.nullable().describe("Null means all of the agent's rooms."),
    reason: z.string(),
    correlation_id: z.string(),
  })
  .meta({ id: "Control" });
export type Control = z.infer<typeof Control>;

/** Any kind is accepted: one refusal makes Band's SDK stop sending detail altogether. */
export const ActivityDetail = z.object({ kind: boundedText(64), name: boundedText(1024).optional() });
export type ActivityDetail = z.infer<typeof ActivityDetail>;

export const ActivityReport = z.object({
  working: z.boolean(),
  activity: ActivityDetail.extend({ name: boundedText(1024).nullish() }).nullish(),
});
export type ActivityReport = z.infer<typeof ActivityReport>;

export const Activity = z
  .object({ agent_id: Id, execution_id: Id, working: z.boolean(), activity: ActivityDetail.optional() })
  .meta({ id: "Activity" });
export type Activity = z.infer<typeof Activity>;

export const SilencesQuery = z.object({
  from: TimeInput,
  to: TimeInput.optional().describe("Now by default."),
});
export type SilencesQuery = z.infer<typeof SilencesQuery>;

export const Silences = z.object({
  silences: z.array(z.object({ from: Timestamp, to: Timestamp })).describe("Oldest first."),
  complete: z.boolean().describe("False if the search stopped at its limit, short of `to`."),
});
export type Silences = z.infer<typeof Silences>;
