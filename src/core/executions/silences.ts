import { sql } from "kysely";
import type { Silences, SilencesQuery } from "../../contract/executions.js";
import { limits } from "../../contract/limits.js";
import { prepare } from "../../store/prepared-query.js";
import type { App } from "../app.js";
import { isoFromMicros, microsFromIso } from "../clock.js";
import type { Caller } from "../identity/caller.js";
import { settingsOf } from "../rooms/room-settings.js";
import { requireSeat } from "../rooms/seat.js";

const STEPS_BETWEEN_PAUSES = 100;

const postIn = (order: "asc" | "desc") =>
  prepare<{ agentId: string; roomId: string; after: number; until: number }>()((db, args) =>
    db
      .selectFrom("messages")
      .select("seq")
      .where("sender_type", "=", sql.lit("Agent"))
      .where("sender_id", "=", args.agentId)
      .where("room_id", "=", args.roomId)
      .where("seq", ">", args.after)
      .where("seq", "<=", args.until)
      .orderBy("seq", order)
      .limit(sql.lit(1)),
  );
const firstPost = postIn("asc");
const lastPost = postIn("desc");

/** Each step leaps to the last post within the threshold, so the cost follows the span and not the rows in it. */
export async function readSilences(
  app: App,
  caller: Caller,
  roomId: string,
  agentId: string,
  query: SilencesQuery,
): Promise<Silences> {
  const seat = await requireSeat(app.reader, caller.id, roomId);
  const threshold = settingsOf(seat).silent_after_seconds * 1e6;
  const end = Math.min(query.to ? microsFromIso(query.to) : Infinity, app.clock.now() * 1000);
  const find = async (post: typeof firstPost, after: number, until: number): Promise<number | undefined> =>
    (await app.reader.run(post, { agentId, roomId, after, until: Math.min(until, seat.seq) }))[0]?.seq;

  const silences: Silences["silences"] = [];
  // No row is older than 1970, and neither is any time that we format.
  let at = Math.max(0, microsFromIso(query.from));
  for (let step = 1; at + threshold <= end; step++) {
    if (step > limits.silence_search_steps) return { silences, complete: false };
    if (step % STEPS_BETWEEN_PAUSES === 0) await new Promise(setImmediate);
    const latest = await find(lastPost, at, at + threshold - 1);
    const next = latest ?? (await find(firstPost, at, end)) ?? end;
    if (latest === undefined) silences.push({ from: isoFromMicros(at), to: isoFromMicros(next) });
    at = next;
  }
  return { silences, complete: true };
}
