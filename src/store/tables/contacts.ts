export type ContactTables = object;
