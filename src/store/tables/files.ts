export interface FileChunkRow {
  file_id: string;
  /** From 0. A thumbnail is the chunk at -1. */
  position: number;
  data: Buffer;
}

/** A time at which to check that a file is still wanted. A file with no such row is kept for good. */
export interface FileReviewRow {
  file_id: string;
  room_id: string;
  due_at: number;
}

export interface FileTables {
  file_chunks: FileChunkRow;
  file_reviews: FileReviewRow;
}
