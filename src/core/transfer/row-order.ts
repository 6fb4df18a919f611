import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { MessageRow } from "../../store/tables/rooms.js";
import { isoFromMicros } from "../clock.js";
import { invalid } from "../errors.js";

const MICROS_PER_MS = 1000;

const lastSeqFrom = prepare<{ roomId: string; first: number; end: number }>()((db, { roomId, first, end }) =>
  db
    .selectFrom("messages")
    .select("seq")
    .where("room_id", "=", roomId)
    .where("seq", ">=", first)
    .where("seq", "<", end)
    .orderBy("seq", "desc")
    .limit(1),
);

const millisecondOf = (seq: number): number => seq - (seq % MICROS_PER_MS);

/** A `seq` is a time that no other row of the room has. Rows that share a time keep the file's order. */
export class RowOrder {
  highest = 0;
  #latestTime = 0;

  constructor(
    readonly session: Session,
    readonly roomId: string,
  ) {}

  /** Raises the `seq` of these rows by as little as it takes. All earlier batches must be stored. */
  async place(rows: MessageRow[]): Promise<void> {
    const lastInMillisecond = new Map<number, number>();
    for (const row of rows) {
      if (row.seq >= this.#latestTime) {
        this.#latestTime = row.seq;
        row.seq = Math.max(row.seq, this.highest + 1);
      } else row.seq = await this.#amongEarlier(row.seq, lastInMillisecond);
      lastInMillisecond.set(millisecondOf(row.seq), row.seq);
      this.highest = Math.max(this.highest, row.seq);
    }
  }

  async #amongEarlier(time: number, lastInMillisecond: Map<number, number>): Promise<number> {
    const first = millisecondOf(time);
    const end = first + MICROS_PER_MS;
    const last =
      lastInMillisecond.get(first) ??
      (await this.session.run(lastSeqFrom, { roomId: this.roomId, first, end }))[0]?.seq;
    const seq = Math.max(time, (last ?? 0) + 1);
    if (seq < end) return seq;
    throw invalid("/messages", `has too many rows at ${isoFromMicros(first)} out of order: sort it by time`);
  }
}
