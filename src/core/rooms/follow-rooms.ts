import { setImmediate as nextTurn } from "node:timers/promises";
import { type Expression, type SqlBool, sql } from "kysely";
import { type App, perApp } from "../app.js";
import { HOUR } from "../clock.js";
import { inGroups } from "../collections.js";
import type { BusEvent } from "../events.js";
import type { Job } from "../jobs.js";

const ROOMS_AT_ONCE = 100;

/** Tests that a room is neither deleted nor, as an unfinished import, overdue for deletion. */
export function isKept(now: number | Expression<number>): Expression<SqlBool> {
  return sql`(rooms.deleted_at is null or rooms.deleted_at > ${now})`;
}

/** The room to which this event adds a message or an event, if it does. */
export function roomGrownBy(event: BusEvent): string | undefined {
  if (event.kind === "message") return event.message.chat_room_id;
  const isNewRow = event.kind === "push" && event.event === "event_created";
  return isNewRow ? (event.users as { chat_room_id: string }).chat_room_id : undefined;
}

export async function* allRooms({ reader }: App): AsyncGenerator<string[]> {
  const rooms = reader.db.selectFrom("rooms").select("id").orderBy("id").limit(ROOMS_AT_ONCE);
  for (let after: string | undefined = ""; after !== undefined; ) {
    const ids: string[] = (await rooms.where("id", ">", after).execute()).map(({ id }) => id);
    yield ids;
    after = ids[ROOMS_AT_ONCE - 1];
  }
}

/**
 * A job that keeps something derived from rooms' rows up to date. The bus says which rooms to look at, so an
 * idle server reads nothing. All rooms are looked at whenever this node may have missed something.
 */
export function followRooms(
  name: string,
  everyMs: number,
  catchUp: (app: App, roomIds: string[], stopping: AbortSignal) => Promise<unknown>,
): Job {
  const newsOf = perApp((app) => {
    const news = { grown: new Set<string>(), sweepAt: 0 };
    app.events.listen((event) => {
      const roomId = roomGrownBy(event);
      if (roomId) news.grown.add(roomId);
      else if (event.kind === "gap") news.sweepAt = 0;
    });
    return news;
  });

  return {
    name,
    everyMs,
    async run(app, stopping) {
      const news = newsOf(app);
      const mustSweep = news.sweepAt <= app.clock.now();
      if (mustSweep) news.sweepAt = app.clock.now() + HOUR;
      const groups = mustSweep ? allRooms(app) : inGroups([...news.grown], ROOMS_AT_ONCE);
      news.grown.clear();
      try {
        for await (const roomIds of groups) {
          if (stopping.aborted) return;
          await catchUp(app, roomIds, stopping);
          await nextTurn();
        }
      } catch (error) {
        news.sweepAt = 0;
        throw error;
      }
    },
  };
}
