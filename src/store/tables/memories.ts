import type { MemoryKind, MemoryScope, MemoryStatus } from "../../contract/memories.js";

export interface MemoryRow extends MemoryKind {
  id: string;
  source_agent_id: string;
  scope: MemoryScope;
  subject_id: string | null;
  chat_room_id: string | null;
  status: MemoryStatus;
  inserted_at: number;
  thought: string;
  /** JSON. */
  metadata: string;
  content: string;
}

/** Says that a memory's content has a word. */
export interface MemoryWordRow {
  word: string;
  memory_id: string;
}

export interface MemoryTables {
  memories: MemoryRow;
  memory_words: MemoryWordRow;
}
