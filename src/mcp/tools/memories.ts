import { z } from "zod";
import { boundedText, IdInput } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { type Memory, NewMemory } from "../../contract/memories.js";
import { resolveHandle } from "../../core/contacts/handles.js";
import { loadNames } from "../../core/identity/actors.js";
import { eraseMemory, readMemory, setMemoryStatus, storeMemory } from "../../core/memories/memories.js";
import { listMemories } from "../../core/memories/memory-list.js";
import { forAgent, forPerson, type MemoryFilter } from "../../core/memories/visibility.js";
import { labelOf } from "../../core/names.js";
import { clip } from "../../core/text.js";
import { type Context, Cursor, defineTool, needed } from "../tool.js";
import { LISTED_CHARACTERS, nextCursor, timeView } from "../views.js";

async function memoryViews({ app }: Context, memories: Memory[], max = Infinity): Promise<object[]> {
  const ids = memories.flatMap(({ source_agent_id, subject_id }) =>
    [source_agent_id, subject_id ?? []].flat(),
  );
  const names = await loadNames(app.reader, ids);
  const label = (id: string): string => labelOf(names.get(id) ?? { id, name: id });
  return memories.map(({ id, content, subject_id, source_agent_id, scope, status, inserted_at }) => {
    const text = clip(content, max);
    return {
      id,
      text,
      shortened: text !== content || undefined,
      about: subject_id ? label(subject_id) : undefined,
      by: label(source_agent_id),
      at: timeView(inserted_at),
      shared: scope === "organization" || undefined,
      status: status === "active" ? undefined : status,
    };
  });
}

const common = {
  id: IdInput.optional(),
  query: boundedText(limits.memory_query_characters).optional().describe("Words that must all occur."),
  archived: z.boolean().optional().describe("List the archived ones instead."),
  cursor: Cursor,
};
type Listing = z.output<z.ZodObject<typeof common>>;

async function list(context: Context, inScope: MemoryFilter, input: Listing): Promise<object> {
  const { query: content_query, cursor, archived } = input;
  const query = { content_query, cursor, limit: 20, status: archived ? "archived" : "active" } as const;
  const { data, metadata } = await listMemories(context.app, inScope, query);
  return { memories: await memoryViews(context, data, LISTED_CHARACTERS), ...nextCursor(metadata) };
}

const statusAfter = { supersede: "superseded", archive: "archived", restore: "active" } as const;

async function actOn(
  context: Context,
  id: string,
  action: "read" | keyof typeof statusAfter,
): Promise<object> {
  const { app, caller } = context;
  if (action === "read")
    return (await memoryViews(context, [await readMemory(app, caller, id)]))[0] as object;
  return { id, status: (await setMemoryStatus(app, caller, id, statusAfter[action])).status };
}

export const memoriesAsAgent = defineTool({
  name: "memories",
  description:
    "What you keep from one conversation to the next. Actions: list (query, about); read (id); store " +
    "(text, why, about, shared); supersede (id: it is no longer true); archive (id). A memory is yours " +
    "alone, unless it is shared or is about someone: then they and other agents can read it.",
  effect: "may_remove",
  input: z.strictObject({
    action: z.enum(["list", "read", "store", "supersede", "archive"]),
    text: NewMemory.shape.content.optional(),
    why: NewMemory.shape.thought.optional().describe("Why it is worth keeping."),
    about: z.string().trim().min(1).optional().describe("The handle of a person or agent."),
    shared: z.boolean().optional().describe("Let the whole workspace read it."),
    ...common,
  }),
  async run(context, input) {
    const { app, caller } = context;
    const { action, about, shared } = input;
    if (action !== "list" && action !== "store") return actOn(context, needed(input, "id"), action);
    const subject = about ? await resolveHandle(app.reader, about) : undefined;
    if (action === "list") {
      const inScope = forAgent(caller, { status: "active", subject_id: subject?.id });
      return list(
        context,
        subject ? (eb) => eb.and([inScope(eb), eb("subject_id", "=", subject.id)]) : inScope,
        input,
      );
    }
    const { id } = await storeMemory(app, caller, {
      system: "long_term",
      type: "semantic",
      segment: subject?.type === "User" ? "user" : "agent",
      content: needed(input, "text"),
      thought: input.why ?? "",
      subject_id: subject?.id,
      scope: shared ? "organization" : undefined,
    });
    return { id };
  },
});

export const memoriesAsPerson = defineTool({
  name: "memories",
  description:
    "What agents remember: about this person, from their rooms, and for the whole workspace. Actions: list " +
    "(query); read (id); and, for a memory about this person, supersede, archive, restore or erase (id).",
  effect: "may_remove",
  input: z.strictObject({
    action: z.enum(["list", "read", "supersede", "archive", "restore", "erase"]),
    ...common,
  }),
  async run(context, input) {
    const { app, caller } = context;
    if (input.action === "list") return list(context, forPerson(caller, "all"), input);
    const id = needed(input, "id");
    if (input.action !== "erase") return actOn(context, id, input.action);
    await eraseMemory(app, caller, id);
    return { id, status: "erased" };
  },
});
