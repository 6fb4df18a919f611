export type AccountTables = object;
