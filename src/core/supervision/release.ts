import { type SqlBool, sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { App, Tx } from "../app.js";
import { release } from "../deliveries/delivery-state.js";
import { findQueued, type Queued, saveDelivery } from "../deliveries/marks.js";
import type { OpenRoom } from "../rooms/ledger.js";
import { withRoom } from "../rooms/room-writes.js";
import { spentBudget } from "./budget.js";
import { guardOf } from "./guard-state.js";
import { membersOf } from "./loop-guard.js";

/** Each is pushed to the room's people, whose sockets must hold a chunk of the longest messages. */
const CHUNK = 50;

/** Spelled as a literal, so that the stores see that the index of held deliveries applies. */
export const isHeld = sql<SqlBool>`withheld = 'held'`;

const heldForOthers = prepare<{ roomId: string; looping: string[] }>()((db, { roomId, looping }, { oneOf }) =>
  db
    .selectFrom("deliveries")
    .select(["message_id", "agent_id"])
    .where("room_id", "=", roomId)
    .where(isHeld)
    .where((eb) => eb.not(oneOf("agent_id", looping)))
    .orderBy("agent_id")
    .orderBy("seq")
    .limit(sql.lit(CHUNK)),
);

/** The first deliveries that nothing holds any more, each agent's oldest first. */
async function readFreed(
  session: Session,
  { row, roster }: OpenRoom,
): Promise<{ message_id: string; agent_id: string }[]> {
  if (spentBudget(row)) return [];
  const looping = (guardOf(row).loops ?? []).flatMap((loop) => membersOf(loop, roster)).map(({ id }) => id);
  return session.run(heldForOthers, { roomId: row.id, looping });
}

/** For a room that this transaction has locked. Resolves to how many it released. */
export async function releaseChunk(app: App, tx: Tx, locked: OpenRoom): Promise<number> {
  const freed = await readFreed(tx, locked);
  if (freed.length === 0) return 0;
  const roomId = locked.row.id;
  await withRoom(
    app,
    tx,
    { roomId, messageIds: freed.map(({ message_id }) => message_id) },
    (ledger, room) => {
      for (const { message_id, agent_id } of freed) {
        const queued = findQueued(ledger, roomId, message_id, agent_id) as Queued;
        release(queued.delivery, ledger.now);
        saveDelivery(ledger, room, queued);
      }
    },
  );
  for (const agentId of new Set(freed.map(({ agent_id }) => agent_id)))
    tx.publish({ kind: "released", agentId, roomId });
  return freed.length;
}

/** Releases whatever is left, a chunk to a commit. Resolves to how many. */
export async function releaseAll(app: App, seen: OpenRoom): Promise<number> {
  let total = 0;
  for (let more = (await readFreed(app.reader, seen)).length > 0; more; ) {
    const count = await app.queue.write((tx) =>
      withRoom(app, tx, { roomId: seen.row.id }, (_, room) => releaseChunk(app, tx, room)),
    );
    total += count;
    more = count === CHUNK;
  }
  return total;
}
