export type FileTables = object;
