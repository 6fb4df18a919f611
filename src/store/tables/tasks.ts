import type { BoardEvent, TaskEvent, TaskState, WorkStatus } from "../../contract/tasks.js";

export interface TaskRow {
  id: string;
  room_id: string;
  number: number;
  state: TaskState;
  superseded_by_id: string | null;
  /** JSON: a `TaskActor`. */
  created_by: string;
  inserted_at: number;
  updated_at: number;
  subject: string;
  detail: string;
}

export interface AssignmentRow {
  task_id: string;
  actor_id: string;
  room_id: string;
  /** The room's `seq` at which the assignee joined the task. */
  seq: number;
  /** JSON: a `TaskActor`. */
  assignee: string;
  status: WorkStatus;
  active_form: string;
  linked_native_id: string;
  updated_at: number;
}

export interface GoalRow {
  room_id: string;
  goal_title: string | null;
  goal_summary: string | null;
  /** JSON: a `TaskActor`, as is `updated_by`. */
  created_by: string;
  updated_by: string;
  inserted_at: number;
  updated_at: number;
}

/** One entry in the history of a task or of a room's goal. */
export interface BoardHistoryRow {
  room_id: string;
  /** The task's id or, for the goal, the room's. */
  about_id: string;
  /** From the room's counter, so it is also the time in epoch microseconds. */
  seq: number;
  event: TaskEvent["event"] | BoardEvent["event"];
  /** JSON: a `TaskActor`. */
  actor: string;
  payload: string;
}

export interface TaskTables {
  tasks: TaskRow;
  task_assignments: AssignmentRow;
  goals: GoalRow;
  board_history: BoardHistoryRow;
}
