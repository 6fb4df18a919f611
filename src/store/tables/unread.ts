export type UnreadTables = object;
