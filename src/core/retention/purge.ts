import { sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { overwriting } from "../../store/overwriting.js";
import type { Tables } from "../../store/tables/index.js";
import type { App, Tx } from "../app.js";
import { eraseSomeFiles } from "../files/removal.js";
import { inTurn } from "../long-work.js";
import { eraseSomeTasks } from "../tasks/erase-tasks.js";
import { eraseSomeStandIns } from "../transfer/stand-ins.js";
import { eraseSomeRows } from "./erase-rows.js";

/** Erases a bounded part of a deleted room, and resolves to whether it found anything. */
type Step = (tx: Tx, roomId: string) => Promise<boolean>;

const ROWS_AT_ONCE = 500;

/** For a table that nothing else depends on. `key` is its primary key. */
function eraseSomeOf<Table extends keyof Tables>(
  table: Table,
  ...key: (keyof Tables[Table] & string)[]
): Step {
  const columns = sql.join(key.map((column) => sql.ref(column)));
  return async (tx, roomId) => {
    const some = sql`select ${columns} from ${sql.table(table)} where room_id = ${roomId} limit ${ROWS_AT_ONCE}`;
    const erase = sql`delete from ${sql.table(table)} where (${columns}) in (${some}) returning 1`;
    return (await overwriting(tx, () => erase.execute(tx.db))).rows.length > 0;
  };
}

/** Spares the erasure of the rows from keeping counts that are about to go too. */
async function stopTallying({ db }: Tx, roomId: string): Promise<boolean> {
  await db.updateTable("rooms").set({ tallied_seq: 0 }).where("id", "=", roomId).execute();
  return false;
}

async function eraseRoomItself(tx: Tx, roomId: string): Promise<boolean> {
  await overwriting(tx, () => tx.db.deleteFrom("rooms").where("id", "=", roomId).execute());
  return false;
}

// The room's own row goes last, so a purge that is cut short starts again.
const steps: Step[] = [
  stopTallying,
  eraseSomeRows,
  eraseSomeFiles,
  (tx, roomId) => overwriting(tx, () => eraseSomeTasks(tx, roomId)),
  eraseSomeStandIns,
  eraseSomeOf("log_tallies", "room_id", "level", "series", "first_seq"),
  eraseSomeOf("search_progress", "room_id"),
  eraseSomeOf("read_markers", "room_id", "actor_id"),
  eraseSomeOf("token_usage", "room_id", "agent_id"),
  eraseRoomItself,
];

function dueRooms(app: App, { db }: Session) {
  return db.selectFrom("rooms").select("id").where("deleted_at", "<=", app.clock.now());
}

async function purgeRoom(app: App, roomId: string, stopping: AbortSignal): Promise<void> {
  for (const step of steps) {
    for (let more = true; more; ) {
      if (stopping.aborted) return;
      more = await inTurn(app, () =>
        app.queue.write(async (tx) => {
          // An import that had only just fallen due may have been finished meanwhile.
          const isDue = await dueRooms(app, tx).where("id", "=", roomId).executeTakeFirst();
          return isDue !== undefined && step(tx, roomId);
        }),
      );
    }
  }
}

/** Erases deleted rooms, and the remains of imports that did not finish. */
export async function purgeRooms(app: App, stopping: AbortSignal): Promise<void> {
  while (!stopping.aborted) {
    const room = await dueRooms(app, app.reader).orderBy("deleted_at").limit(1).executeTakeFirst();
    if (!room) return;
    await purgeRoom(app, room.id, stopping);
  }
}
