import type { Tx } from "../app.js";

const ROWS_AT_ONCE = 200;

/**
 * Erases a bounded part of a deleted room's board, and resolves to whether it found anything.
 * Call it, in a new write each time, until it finds nothing.
 */
export async function eraseSomeTasks({ db, dialect }: Tx, roomId: string): Promise<boolean> {
  const entries = db.selectFrom("board_history").select(["about_id", "seq"]).where("room_id", "=", roomId);
  const history = await db
    .deleteFrom("board_history")
    .where("room_id", "=", roomId)
    .where((eb) =>
      eb(eb.refTuple("about_id", "seq"), "in", entries.limit(ROWS_AT_ONCE).$asTuple("about_id", "seq")),
    )
    .executeTakeFirstOrThrow();
  if (history.numDeletedRows > 0) return true;

  const some = db.selectFrom("tasks").select("id").where("room_id", "=", roomId).limit(ROWS_AT_ONCE);
  const tasks = await db.deleteFrom("tasks").where("id", "in", some).returning("id").execute();
  const ids = tasks.map(({ id }) => id);
  await db.deleteFrom("task_assignments").where(dialect.oneOf("task_id", ids)).execute();
  await db.deleteFrom("goals").where("room_id", "=", roomId).execute();
  return ids.length > 0;
}
