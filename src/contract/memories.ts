import { z } from "zod";
import { boundedText, Id, IdInput, Metadata, MetadataInput, Timestamp, visible } from "./fields.js";
import { limits } from "./limits.js";

const SensoryType = z.enum(["iconic", "echoic", "haptic"]);
const CognitiveType = z.enum(["episodic", "semantic", "procedural"]);
const typesBySystem = { sensory: SensoryType, working: CognitiveType, long_term: CognitiveType };

export const MemoryKind = z.object({
  system: z.enum(["sensory", "working", "long_term"]),
  type: z.enum([...SensoryType.options, ...CognitiveType.options]),
  segment: z.enum(["user", "agent", "tool", "guideline"]),
});
export type MemoryKind = z.infer<typeof MemoryKind>;

export const MemoryScope = z.enum(["subject", "organization", "agent"]);
export type MemoryScope = z.infer<typeof MemoryScope>;
export const MemoryStatus = z.enum(["active", "superseded", "archived"]);
export type MemoryStatus = z.infer<typeof MemoryStatus>;

export const NewMemory = MemoryKind.extend({
  content: visible(boundedText(limits.memory_characters)),
  thought: boundedText(limits.memory_characters).describe("Why the agent stores it."),
  scope: MemoryScope.nullish().describe("By default `subject` if there is a subject_id, and else `agent`."),
  subject_id: IdInput.nullish(),
  chat_room_id: IdInput.nullish().describe(
    "A room of the agent's. Its people can read the memory, unless it is private.",
  ),
  metadata: MetadataInput.nullish(),
}).superRefine(({ system, type, scope, subject_id }, context) => {
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: "custom", path: [field], message });
  const types: string[] = typesBySystem[system].options;
  if (!types.includes(type)) refuse("type", `must be one of ${types.join(", ")} in the ${system} system`);
  if (scope === "subject" && !subject_id) refuse("subject_id", "is required in the subject scope");
  if (scope === "agent" && subject_id) refuse("subject_id", "must be left out in the agent scope");
});
export type NewMemory = z.infer<typeof NewMemory>;

export const Memory = MemoryKind.extend({
  id: Id,
  content: z.string(),
  thought: z.string(),
  scope: MemoryScope,
  status: MemoryStatus,
  subject_id: Id.nullable(),
  source_agent_id: Id,
  organization_id: Id.describe("The workspace's id."),
  chat_room_id: Id.nullable(),
  metadata: Metadata,
  inserted_at: Timestamp,
}).meta({ id: "Memory" });
export type Memory = z.infer<typeof Memory>;
