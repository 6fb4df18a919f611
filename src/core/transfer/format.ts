import type { HistoryRow } from "../../contract/messages.js";

export interface ExportedRoom {
  id: string;
  title: string;
  exportedAt: string;
  /** Has an entry for each sender of imported rows. */
  sourceIds: ReadonlyMap<string, string | null>;
}

/** A file is its head, its rows with the separator between them, and its tail. */
export interface Format {
  mediaType: string;
  extension: string;
  head(room: ExportedRoom): string;
  row(row: HistoryRow, room: ExportedRoom): string;
  separator: string;
  tail: string;
}
