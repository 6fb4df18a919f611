import { sql } from "kysely";
import type { JsonObject } from "../../contract/fields.js";
import type { TaskChanges } from "../../contract/tasks.js";
import type { SaveTarget } from "../../store/engine.js";
import type { AssignmentRow, TaskRow } from "../../store/tables/tasks.js";
import type { Visit } from "../rooms/room-writes.js";
import { applyChanges, record, signatureOf, takeSeq } from "./board-history.js";
import { pushTasks } from "./task-views.js";

const assignmentTarget: SaveTarget<"task_assignments"> = {
  table: "task_assignments",
  onConflict: {
    key: ["task_id", "actor_id"],
    update: ["assignee", "status", "active_form", "linked_native_id", "updated_at"],
  },
};

/** What a report adds to the history: the payload of a `status_changed`, and fields for an `edited`. */
interface Progress {
  status?: JsonObject;
  edits?: JsonObject;
}

/** Saves the member's own part in a task. Their first report makes them an assignee. */
export async function reportProgress(
  visit: Visit,
  task: TaskRow,
  { status, active_form, linked_native_id }: TaskChanges,
): Promise<Progress> {
  if (typeof (status ?? active_form ?? linked_native_id) !== "string") return {};
  const { ledger, member } = visit;
  const before = await ledger.tx.db
    .selectFrom("task_assignments")
    .selectAll()
    .where("task_id", "=", task.id)
    .where("actor_id", "=", member.id)
    .executeTakeFirst();
  const row: AssignmentRow = {
    task_id: task.id,
    actor_id: member.id,
    room_id: task.room_id,
    seq: before?.seq ?? takeSeq(visit),
    assignee: signatureOf(visit),
    status: status ?? before?.status ?? "pending",
    active_form: before?.active_form ?? "",
    linked_native_id: linked_native_id ?? before?.linked_native_id ?? "",
    updated_at: ledger.now,
  };
  const edits = applyChanges(row, { active_form });
  await ledger.tx.saveMany(assignmentTarget, [row]);
  if (before && !status) return { edits: { ...edits, ...applyChanges(before, { linked_native_id }) } };
  const change = { from: before?.status ?? null, to: row.status };
  return { edits, status: { status: change, linked_native_id: linked_native_id ?? undefined } };
}

/**
 * Frees the tasks that a departing member has not finished. What they completed stays on the board,
 * which would otherwise show finished work as pending.
 */
export async function dropAssignments(visit: Visit): Promise<void> {
  const { ledger, room, member } = visit;
  const { db, dialect } = ledger.tx;
  const unfinished = db
    .selectFrom("task_assignments")
    .select("task_id")
    .where("task_assignments.room_id", "=", room.row.id)
    .where("actor_id", "=", member.id)
    .where("status", "<>", sql.lit("completed"));
  const tasks = await db
    .updateTable("tasks")
    .set({ updated_at: ledger.now })
    .where("id", "in", unfinished)
    .where("state", "in", ["active", "archived"])
    .returningAll()
    .execute();
  if (tasks.length === 0) return;
  const ids = tasks.map(({ id }) => id);
  await db
    .deleteFrom("task_assignments")
    .where(dialect.oneOf("task_id", ids))
    .where("actor_id", "=", member.id)
    .execute();
  await record(
    visit,
    ids.map((aboutId) => ({ aboutId, event: "dropped", payload: { reason: "left_room" } })),
  );
  await pushTasks(ledger, "task_updated", tasks);
}
