export type MemoryTables = object;
