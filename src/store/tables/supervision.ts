export type SupervisionTables = object;
