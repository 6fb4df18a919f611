import type { Memory, MemoryStatus, NewMemory } from "../../contract/memories.js";
import type { Session } from "../../store/engine.js";
import type { MemoryRow } from "../../store/tables/memories.js";
import type { App, Tx } from "../app.js";
import { iso } from "../clock.js";
import { forbidden, invalid, notFound } from "../errors.js";
import { type Caller, writeAs } from "../identity/caller.js";
import { workspaceId } from "../identity/workspace.js";
import { newId } from "../ids.js";
import { findSeat } from "../rooms/seat.js";
import { wordsOf } from "../search/words.js";
import { readableBy } from "./visibility.js";

const MEMORIES_PER_WRITE = 10;

export function memoryView(row: MemoryRow, organization_id: string): Memory {
  const { id, content, thought, system, type, segment, scope, status } = row;
  return {
    id,
    content,
    thought,
    system,
    type,
    segment,
    scope,
    status,
    subject_id: row.subject_id,
    source_agent_id: row.source_agent_id,
    organization_id,
    chat_room_id: row.chat_room_id,
    metadata: JSON.parse(row.metadata),
    inserted_at: iso(row.inserted_at),
  };
}

export async function storeMemory(app: App, caller: Caller, input: NewMemory): Promise<Memory> {
  const organizationId = await workspaceId(app);
  const row: MemoryRow = {
    ...input,
    id: newId(),
    source_agent_id: caller.id,
    scope: input.scope ?? (input.subject_id ? "subject" : "agent"),
    subject_id: input.subject_id ?? null,
    chat_room_id: input.chat_room_id ?? null,
    status: "active",
    metadata: JSON.stringify(input.metadata ?? {}),
    inserted_at: app.clock.now(),
  };
  const words = wordsOf(row.content).map((word) => ({ word, memory_id: row.id }));
  await writeAs(app, caller, async (tx) => {
    if (row.chat_room_id && !(await findSeat(tx, caller.id, row.chat_room_id))) {
      throw invalid("/chat_room_id", "is not a room that this agent is in");
    }
    await tx.saveMany({ table: "memories" }, [row]);
    await tx.saveMany({ table: "memory_words" }, words);
  });
  return memoryView(row, organizationId);
}

async function requireReadable({ db }: Session, caller: Caller, id: string): Promise<MemoryRow> {
  const memory = db.selectFrom("memories").selectAll().where("id", "=", id);
  const row = await memory.where(readableBy(caller)).executeTakeFirst();
  if (!row) throw notFound("Memory");
  return row;
}

async function requireChangeable(tx: Tx, caller: Caller, id: string): Promise<MemoryRow> {
  const row = await requireReadable(tx, caller, id);
  if ((caller.type === "User" ? row.subject_id : row.source_agent_id) === caller.id) return row;
  throw forbidden("Only the agent that stored a memory, or the person it is about, can change it.");
}

export async function readMemory(app: App, caller: Caller, id: string): Promise<Memory> {
  return memoryView(await requireReadable(app.reader, caller, id), await workspaceId(app));
}

/** Superseding is final, or else archiving and restoring would undo it. */
const reachableFrom: Record<MemoryStatus, readonly MemoryStatus[]> = {
  active: ["archived"],
  archived: ["active", "archived"],
  superseded: ["active", "archived", "superseded"],
};

export async function setMemoryStatus(
  app: App,
  caller: Caller,
  id: string,
  status: MemoryStatus,
): Promise<Memory> {
  const organizationId = await workspaceId(app);
  return writeAs(app, caller, async (tx) => {
    const row = await requireChangeable(tx, caller, id);
    if (!reachableFrom[status].includes(row.status)) {
      throw invalid(
        "/status",
        `is ${row.status}, so this memory cannot be ${status === "active" ? "restored" : status}`,
      );
    }
    await tx.db.updateTable("memories").set({ status }).where("id", "=", id).execute();
    return memoryView({ ...row, status }, organizationId);
  });
}

export function eraseMemory(app: App, caller: Caller, id: string): Promise<undefined> {
  return writeAs(app, caller, async (tx): Promise<undefined> => {
    await requireChangeable(tx, caller, id);
    await tx.db.deleteFrom("memories").where("id", "=", id).execute();
  });
}

/** Erases a few of the memories that an agent stored. Resolves to whether there were any. */
export async function eraseSomeMemories({ db }: Tx, agentId: string): Promise<boolean> {
  const some = db
    .selectFrom("memories")
    .select("id")
    .where("source_agent_id", "=", agentId)
    .limit(MEMORIES_PER_WRITE);
  return (await db.deleteFrom("memories").where("id", "in", some).returning("id").execute()).length > 0;
}
