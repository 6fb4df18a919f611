import type { NewTask, Task, TaskChanges, TaskState } from "../../contract/tasks.js";
import type { TaskRow } from "../../store/tables/tasks.js";
import type { App } from "../app.js";
import { invalid } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import { newId } from "../ids.js";
import type { Visit } from "../rooms/room-writes.js";
import { reportProgress } from "./assignments.js";
import { writeOnBoard } from "./board-access.js";
import { applyChanges, type Entry, record, signatureOf } from "./board-history.js";
import { findTask, requireTask, tasksOf } from "./read-tasks.js";
import { pushTasks } from "./task-views.js";

function requireActive(task: TaskRow, field: string): void {
  if (task.state !== "active") {
    throw invalid(`/${field}`, `needs an active task, and task #${task.number} is ${task.state}`);
  }
}

async function saveTask(visit: Visit, task: TaskRow, entries: readonly Entry[]): Promise<Task> {
  const { ledger } = visit;
  task.updated_at = ledger.now;
  const { state, subject, detail, superseded_by_id, updated_at } = task;
  await ledger.tx.db
    .updateTable("tasks")
    .set({ state, subject, detail, superseded_by_id, updated_at })
    .where("id", "=", task.id)
    .execute();
  await record(visit, entries);
  return (await pushTasks(ledger, "task_updated", [task]))[0] as Task;
}

async function requireReplaceable({ ledger, room }: Visit, reference: string): Promise<TaskRow> {
  const task = await findTask(ledger.tx, room.row.id, reference);
  if (!task) throw invalid("/supersedes_id", "is not a task of this room");
  requireActive(task, "supersedes_id");
  return task;
}

export function createTask(app: App, caller: Caller, roomId: string, input: NewTask): Promise<Task> {
  return writeOnBoard(app, caller, roomId, async (visit) => {
    const { ledger } = visit;
    const reference = String(input.supersedes_id ?? "");
    const replaced = reference ? await requireReplaceable(visit, reference) : undefined;
    const last = await tasksOf(ledger.tx, roomId).orderBy("number", "desc").limit(1).executeTakeFirst();
    const text = { subject: input.subject, detail: input.detail ?? "" };
    const task: TaskRow = {
      id: newId(),
      room_id: roomId,
      number: (last?.number ?? 0) + 1,
      state: "active",
      superseded_by_id: null,
      created_by: signatureOf(visit),
      inserted_at: ledger.now,
      updated_at: ledger.now,
      ...text,
    };
    await ledger.tx.saveMany({ table: "tasks" }, [task]);
    const payload = { ...text, supersedes_id: replaced?.id };
    await record(visit, [{ aboutId: task.id, event: "created", payload }]);
    const [created] = await pushTasks(ledger, "task_created", [task]);
    if (replaced) {
      replaced.superseded_by_id = task.id;
      const payload = { ...applyChanges(replaced, { state: "superseded" }), superseded_by_id: task.id };
      await saveTask(visit, replaced, [{ aboutId: replaced.id, event: "superseded", payload }]);
    }
    return created as Task;
  });
}

/** Asking for the state that a task has already changes nothing, so a retry is harmless. */
function changeState(task: TaskRow, state: Exclude<TaskState, "superseded">): Entry[] {
  if (state === task.state) return [];
  if (state !== "active") requireActive(task, "state");
  else if (task.state !== "archived") {
    throw invalid(
      "/state",
      `can bring back only an archived task, and task #${task.number} is ${task.state}`,
    );
  }
  const event = state === "active" ? "unarchived" : state;
  return [{ aboutId: task.id, event, payload: applyChanges(task, { state }) }];
}

async function applyWork(visit: Visit, task: TaskRow, work: Omit<TaskChanges, "state">): Promise<Entry[]> {
  const [field] = Object.entries(work).find(([, value]) => value !== null && value !== undefined) ?? [];
  if (!field) return [];
  requireActive(task, field);
  const progress = await reportProgress(visit, task, work);
  const edits = { ...applyChanges(task, { subject: work.subject, detail: work.detail }), ...progress.edits };
  const aboutId = task.id;
  const entries: Entry[] = [];
  if (progress.status) entries.push({ aboutId, event: "status_changed", payload: progress.status });
  if (Object.keys(edits).length > 0) entries.push({ aboutId, event: "edited", payload: edits });
  if (work.comment) entries.push({ aboutId, event: "commented", payload: { text: work.comment } });
  return entries;
}

export function updateTask(
  app: App,
  caller: Caller,
  roomId: string,
  reference: string,
  { state, ...work }: TaskChanges,
): Promise<Task> {
  return writeOnBoard(app, caller, roomId, async (visit) => {
    const task = await requireTask(visit.ledger.tx, roomId, reference);
    // In this order, one call can bring a task back and work on it, or finish it and put it away.
    const entries = [
      ...(state === "active" ? changeState(task, state) : []),
      ...(await applyWork(visit, task, work)),
      ...(state ? changeState(task, state) : []),
    ];
    return saveTask(visit, task, entries);
  });
}
