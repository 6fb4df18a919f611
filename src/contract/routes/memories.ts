import { z } from "zod";
import { ListMetadata, ListQuery, list, one } from "../envelopes.js";
import { boundedText, IdInput } from "../fields.js";
import { limits } from "../limits.js";
import { Memory, MemoryKind, MemoryScope, MemoryStatus, NewMemory } from "../memories.js";
import { defineRoutes, onBothApis } from "../route.js";

const MemoryQuery = ListQuery.extend({
  ...MemoryKind.partial().shape,
  status: z.enum([...MemoryStatus.options, "all"]).default("active"),
  chat_room_id: IdInput.optional(),
  content_query: boundedText(limits.memory_query_characters)
    .optional()
    .describe("Words that the content must all have, in any letter case and with or without accents."),
});
export type MemoryQuery = z.infer<typeof MemoryQuery>;

const AgentMemoryQuery = MemoryQuery.extend({
  scope: z.enum([...MemoryScope.options, "all"]).optional(),
  subject_id: IdInput.optional().describe("Needed to list what other agents stored about a subject."),
});
export type AgentMemoryQuery = z.infer<typeof AgentMemoryQuery>;

const UserMemoryQuery = MemoryQuery.extend({
  scope: z.enum(["about_me", "organization", "room", "all"]).default("all"),
});
export type UserMemoryQuery = z.infer<typeof UserMemoryQuery>;

/** Some of Band's clients read `metadata`, and others `meta`. */
const memoryList = list(Memory, ListMetadata).extend({ meta: ListMetadata });
const whoMay = "For the agent that stored it, or the person it is about.";

export const memoryRoutes = defineRoutes({
  "POST /agent/memories": {
    summary: "Store a memory",
    body: z.object({ memory: NewMemory }),
    status: 201,
    response: one(Memory),
  },
  "GET /agent/memories": {
    summary: "List memories, newest first",
    description: "The workspace's, and those about the subject or, without one, the agent's own.",
    query: AgentMemoryQuery,
    response: memoryList,
  },
  "GET /me/memories": {
    summary: "List memories, newest first",
    description: "The workspace's, those about you, and those from your rooms.",
    query: UserMemoryQuery,
    response: memoryList,
  },
  ...onBothApis("GET", "/memories/{id}", { summary: "Read a memory", response: one(Memory) }),
  ...onBothApis("POST", "/memories/{id}/supersede", {
    summary: "Mark a memory as outdated, for good",
    description: whoMay,
    response: one(Memory),
  }),
  ...onBothApis("POST", "/memories/{id}/archive", {
    summary: "Put a memory aside",
    description: whoMay,
    response: one(Memory),
  }),
  "DELETE /agent/memories/{id}": { summary: "The older way to supersede a memory", response: one(Memory) },
  "POST /me/memories/{id}/restore": {
    summary: "Bring back an archived memory about you",
    response: one(Memory),
  },
  "DELETE /me/memories/{id}": { summary: "Erase a memory about you", emptyWhen: "The memory is gone." },
});
