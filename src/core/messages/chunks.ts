import { sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { prepare, type Slots } from "../../store/prepared-query.js";

export interface Size {
  rows: number;
  bytes: number;
}

/** A room's rows with a `seq` above `after`, up to and including `last`. */
export interface Chunk {
  roomId: string;
  after: number;
  last: number;
}

// Both stores know a value's length without reading it.
const sizeOfFirst = prepare<Chunk & { rows: number }>()((db, chunk) =>
  db
    .selectFrom(
      rowsIn(db, chunk)
        .select(["seq", sql<number>`octet_length(content) + octet_length(metadata)`.as("bytes")])
        .limit(chunk.rows)
        .as("chunk"),
    )
    .select([
      sql<number>`count(*)`.as("rows"),
      sql<number>`coalesce(sum(bytes), 0)`.as("bytes"),
      sql<number>`max(seq)`.as("last"),
    ]),
);

/** The start of `whole` that fits `most`, or its first row if none does. Its `last` is `whole`'s at the end. */
export async function firstChunk(session: Session, whole: Chunk, most: Size): Promise<Chunk & Size> {
  for (let rows = most.rows; ; ) {
    const [size] = (await session.run(sizeOfFirst, { ...whole, rows })) as [Size & { last: number }];
    if (size.bytes <= most.bytes || size.rows === 1) {
      return { ...whole, ...size, last: size.rows < rows ? whole.last : size.last };
    }
    rows = Math.max(1, Math.floor((size.rows * most.bytes * 0.9) / size.bytes));
  }
}

export function rowsIn(db: Session["db"], { roomId, after, last }: Chunk | Slots<Chunk>) {
  return db
    .selectFrom("messages")
    .where("room_id", "=", roomId)
    .where("seq", ">", after)
    .where("seq", "<=", last)
    .orderBy("seq");
}
