import { setImmediate as nextTurn } from "node:timers/promises";
import type { App } from "../app.js";
import { DAY } from "../clock.js";
import { inTurn } from "../long-work.js";
import { LogReader, type Source } from "../messages/log-reader.js";
import { series } from "../messages/tallies.js";
import { allRooms } from "../rooms/follow-rooms.js";
import { CHUNK, eraseSomeRows } from "./erase-rows.js";

const TOOL_EVENTS = ["tool_call", "tool_result"] as const;

/** The tallies say which stretches of a room still hold tool events, so no index has to, and none is read twice. */
async function oldestToolEvents({ reader }: App, roomId: string, last: number): Promise<number[]> {
  const rows = reader.db.selectFrom("messages").select("seq").where("room_id", "=", roomId);
  const log = new LogReader(reader, roomId, {
    sources: [rows.where("type", "in", TOOL_EVENTS) as Source],
    series: TOOL_EVENTS.map(series.type),
  });
  return log.take(await log.spansOf({ first: 0, last }), "asc", 0, CHUNK.rows);
}

export async function expireToolEvents(app: App, stopping: AbortSignal): Promise<void> {
  const days = app.settings.toolEventRetentionDays;
  if (days === 0) return;
  const last = Math.floor(app.clock.now() - days * DAY) * 1000;
  const { db, dialect } = app.reader;
  for await (const ids of allRooms(app)) {
    const rooms = db.selectFrom("rooms").select("id").where(dialect.oneOf("id", ids));
    for (const { id } of await rooms.where("deleted_at", "is", null).execute()) {
      for (let more = true; more; await nextTurn()) {
        if (stopping.aborted) return;
        const seqs = await oldestToolEvents(app, id, last);
        more =
          seqs.length > 0 && (await inTurn(app, () => app.queue.write((tx) => eraseSomeRows(tx, id, seqs))));
      }
    }
  }
}
