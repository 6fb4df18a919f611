import type { Task, TaskAssignment, WorkStatus } from "../../contract/tasks.js";
import type { Session } from "../../store/engine.js";
import type { AssignmentRow, TaskRow } from "../../store/tables/tasks.js";
import { iso } from "../clock.js";
import { groupBy } from "../collections.js";
import { pushEvent } from "../events.js";
import type { Ledger } from "../rooms/ledger.js";

const MOST_PRESSING_FIRST: readonly WorkStatus[] = [
  "blocked",
  "in_progress",
  "in_review",
  "failed",
  "pending",
];

function overallStatus(assignments: readonly AssignmentRow[]): WorkStatus {
  if (assignments.length === 0) return "pending";
  return (
    MOST_PRESSING_FIRST.find((status) => assignments.some((row) => row.status === status)) ?? "completed"
  );
}

function assignmentView(row: AssignmentRow): TaskAssignment {
  const { status, active_form, linked_native_id } = row;
  return {
    assignee: JSON.parse(row.assignee),
    status,
    active_form,
    linked_native_id,
    updated_at: iso(row.updated_at),
  };
}

function taskView(row: TaskRow, assignments: readonly AssignmentRow[] = []): Task {
  return {
    id: row.id,
    chat_room_id: row.room_id,
    number: row.number,
    subject: row.subject,
    detail: row.detail,
    state: row.state,
    overall_status: overallStatus(assignments),
    assignments: assignments.map(assignmentView),
    superseded_by_id: row.superseded_by_id,
    created_by: JSON.parse(row.created_by),
    inserted_at: iso(row.inserted_at),
    updated_at: iso(row.updated_at),
  };
}

export async function presentTasks({ db, dialect }: Session, rows: readonly TaskRow[]): Promise<Task[]> {
  const ids = rows.map(({ id }) => id);
  const assignments = await db
    .selectFrom("task_assignments")
    .selectAll()
    .where(dialect.oneOf("task_id", ids))
    .orderBy("seq")
    .execute();
  const assignmentsOf = groupBy(assignments, ({ task_id }) => task_id);
  return rows.map((row) => taskView(row, assignmentsOf.get(row.id)));
}

/** Shows the room these tasks as the transaction has left them. */
export async function pushTasks(
  ledger: Ledger,
  event: "task_created" | "task_updated",
  rows: readonly TaskRow[],
): Promise<Task[]> {
  const tasks = await presentTasks(ledger.tx, rows);
  for (const task of tasks) {
    ledger.publish(pushEvent("room_tasks", task.chat_room_id, event, { users: task, agents: task }));
  }
  return tasks;
}
