import type { CursorMetadata, ListQuery } from "../../contract/envelopes.js";
import type { IncludeHistory, TaskListQuery } from "../../contract/routes/tasks.js";
import type { Task, TaskEvent } from "../../contract/tasks.js";
import type { Session } from "../../store/engine.js";
import type { TaskRow } from "../../store/tables/tasks.js";
import type { App } from "../app.js";
import { notFound } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import { cursorPage, type Page } from "../pagination.js";
import { readFromBoard } from "./board-access.js";
import { BOARD_PAGE, pageOfHistory, recentHistory } from "./board-history.js";
import { presentTasks } from "./task-views.js";

export function tasksOf({ db }: Session, roomId: string) {
  return db.selectFrom("tasks").selectAll().where("room_id", "=", roomId);
}

/** `reference` is an id, or a number with or without `#`. */
export function findTask(session: Session, roomId: string, reference: string): Promise<TaskRow | undefined> {
  const number = /^#?(\d{1,15})$/.exec(reference.trim())?.[1];
  const tasks = tasksOf(session, roomId);
  return (
    number ? tasks.where("number", "=", Number(number)) : tasks.where("id", "=", reference.toLowerCase())
  ).executeTakeFirst();
}

export async function requireTask(session: Session, roomId: string, reference: string): Promise<TaskRow> {
  const task = await findTask(session, roomId, reference);
  if (!task) throw notFound("Task");
  return task;
}

export function listTasks(
  app: App,
  caller: Caller,
  roomId: string,
  query: TaskListQuery,
): Promise<Page<Task, CursorMetadata>> {
  return readFromBoard(app, caller, roomId, async () => {
    let tasks = tasksOf(app.reader, roomId);
    if (query.state !== "all") tasks = tasks.where("state", "=", query.state);
    const page = await cursorPage(tasks, { keys: { number: "number" }, order: "asc" }, query, BOARD_PAGE);
    return { data: await presentTasks(app.reader, page.data), metadata: page.metadata };
  });
}

export function readTask(
  app: App,
  caller: Caller,
  roomId: string,
  reference: string,
  { include }: IncludeHistory = {},
): Promise<Task> {
  return readFromBoard(app, caller, roomId, async (seat) => {
    const row = await requireTask(app.reader, roomId, reference);
    const [task] = await presentTasks(app.reader, [row]);
    return { ...(task as Task), ...(include && (await recentHistory<TaskEvent>(app.reader, seat, row.id))) };
  });
}

export function readTaskHistory(
  app: App,
  caller: Caller,
  roomId: string,
  reference: string,
  query: ListQuery,
): Promise<Page<TaskEvent, CursorMetadata>> {
  return readFromBoard(app, caller, roomId, async (seat) => {
    const { id } = await requireTask(app.reader, roomId, reference);
    return pageOfHistory(app.reader, seat, id, query);
  });
}
