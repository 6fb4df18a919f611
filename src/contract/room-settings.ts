import { z } from "zod";

const Seconds = z
  .number()
  .int()
  .min(1)
  .max(30 * 86_400);
const Budget = z.number().int().min(1).nullable();

const fields = {
  open_transcript: z.boolean().describe("Agents may read all the room's text, not just their mentions."),
  offline_after_seconds: Seconds.describe("How long a mention may wait for an agent that is not listening."),
  silent_after_seconds: Seconds.describe("How long an agent may be silent in the middle of a turn."),
  quiet_after_seconds: Seconds.describe("How long the room may be quiet after an unanswered handoff."),
  nudge: z.boolean().describe("Mention a silent agent once."),
  loop_guard: z.boolean().describe("Hold wake-ups among agents that only repeat themselves."),
  token_budget: Budget.describe("Hold wake-ups once agents have reported this many tokens."),
  message_budget: Budget.describe("Hold wake-ups once agents have sent this many messages."),
};

export const RoomSettings = z
  .object({
    open_transcript: fields.open_transcript.default(false),
    offline_after_seconds: fields.offline_after_seconds.default(120),
    silent_after_seconds: fields.silent_after_seconds.default(900),
    quiet_after_seconds: fields.quiet_after_seconds.default(900),
    nudge: fields.nudge.default(false),
    loop_guard: fields.loop_guard.default(true),
    token_budget: fields.token_budget.default(null),
    message_budget: fields.message_budget.default(null),
  })
  .meta({ id: "RoomSettings" });
export type RoomSettings = z.infer<typeof RoomSettings>;

export const RoomSettingsChanges = z.strictObject(fields).partial();
export type RoomSettingsChanges = z.infer<typeof RoomSettingsChanges>;
