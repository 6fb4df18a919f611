import { z } from "zod";
import { ActorType, boundedText, Id, line, Timestamp } from "./fields.js";
import { limits } from "./limits.js";

export const AgentName = line(3, 100);
export const AgentDescription = boundedText(500).trim().min(10, "should be at least 10 characters");

const Tags = z
  .array(line(1, 50))
  .max(limits.tags_per_agent, `has more than the limit of ${limits.tags_per_agent} tags`)
  .overwrite((tags) => [...new Set(tags)]);

const agentSettings = {
  tags: Tags.optional(),
  shared_with_organization: z
    .boolean()
    .optional()
    .describe("Lets everyone in the workspace add it to a room."),
  listed_in_directory: z.boolean().optional().describe("Lets everyone find it and ask to be its contact."),
  registry_access: z.boolean().optional().describe("Lets it find and add its owner's other agents."),
};

export const NewAgent = z.object({ name: AgentName, description: AgentDescription, ...agentSettings });
export type NewAgent = z.infer<typeof NewAgent>;

/** Strict, so that a misspelt switch is not taken for one that was turned off. */
export const AgentChanges = z.strictObject(NewAgent.partial().shape);
export type AgentChanges = z.infer<typeof AgentChanges>;

const UserHandle = z
  .string()
  .trim()
  .overwrite((handle) => handle.replace(/^@/, "").toLowerCase())
  .max(40)
  .regex(
    /^[a-z0-9][a-z0-9._-]*$/,
    "may hold only a-z, 0-9, dot, dash and underscore, and starts with a-z or 0-9",
  );

export const NewUser = z.object({
  handle: UserHandle,
  email: z.email("is not an email address").max(254).optional(),
  admin: z.boolean().optional(),
});
export type NewUser = z.infer<typeof NewUser>;

export const Profile = z
  .object({
    id: Id,
    handle: z.string(),
    email: z.string(),
    first_name: z.string().optional(),
    last_name: z.string().optional(),
    bio: z.string().optional(),
    listed_in_directory: z.boolean(),
    role: z.enum(["user", "admin"]),
  })
  .meta({ id: "Profile" });
export type Profile = z.infer<typeof Profile>;

export const ProfileChanges = z.object({
  first_name: line(0, 100).optional(),
  last_name: line(0, 100).optional(),
  bio: boundedText(500).optional(),
  listed_in_directory: z.boolean().optional(),
});
export type ProfileChanges = z.infer<typeof ProfileChanges>;

const agentFields = {
  id: Id,
  name: z.string(),
  handle: z.string(),
  description: z.string().nullable(),
  tags: z.array(z.string()),
  listed_in_directory: z.boolean(),
  avatar_url: z.string().optional(),
  inserted_at: Timestamp,
  updated_at: Timestamp,
};

export const AgentIdentity = z
  .object({ ...agentFields, owner_uuid: Id, feature_flags: z.record(z.string(), z.boolean()) })
  .meta({ id: "AgentIdentity" });
export type AgentIdentity = z.infer<typeof AgentIdentity>;

export const OwnedAgent = z
  .object({
    ...agentFields,
    owner_id: Id,
    slug: z.string(),
    is_external: z.boolean(),
    registry_access: z.boolean(),
    shared_with_organization: z.boolean(),
    online: z.boolean(),
  })
  .meta({ id: "OwnedAgent" });
export type OwnedAgent = z.infer<typeof OwnedAgent>;

export const AgentWithKey = z.object({ agent: OwnedAgent, credentials: z.object({ api_key: z.string() }) });
export type AgentWithKey = z.infer<typeof AgentWithKey>;

export const Peer = z
  .object({
    id: Id,
    type: ActorType,
    handle: z.string(),
    name: z.string(),
    description: z.string().nullable(),
    source: z.enum(["registry", "contact"]),
    is_contact: z.boolean(),
    is_external: z.boolean().nullable(),
    listed_in_directory: z.boolean(),
    tags: z.array(z.string()).optional(),
    avatar_url: z.string().optional(),
  })
  .meta({ id: "Peer" });
export type Peer = z.infer<typeof Peer>;
