export type TaskTables = object;
