import { z } from "zod";
import { CursorMetadata, CursorQuery, list, one } from "../envelopes.js";
import { defineRoutes, onBothApis } from "../route.js";
import { Board, GoalChanges, NewTask, Task, TaskChanges, TaskEvent, TaskState } from "../tasks.js";

export const TaskListQuery = CursorQuery.extend({
  state: z.enum([...TaskState.options, "all"]).default("active"),
});
export type TaskListQuery = z.infer<typeof TaskListQuery>;

export const IncludeHistory = z.object({ include: z.literal("history").optional() });
export type IncludeHistory = z.infer<typeof IncludeHistory>;

const BY_ID_OR_NUMBER = "`id` is the task's id or its number.";

export const taskRoutes = defineRoutes({
  ...onBothApis("GET", "/chats/{chat_id}/tasks", {
    summary: "List a room's tasks by number",
    query: TaskListQuery,
    response: list(Task, CursorMetadata),
  }),
  ...onBothApis("POST", "/chats/{chat_id}/tasks", {
    summary: "Add a task",
    description: "It starts with no assignee, and wakes nobody.",
    body: NewTask,
    status: 201,
    response: one(Task),
  }),
  ...onBothApis("GET", "/chats/{chat_id}/tasks/{id}", {
    summary: "Read a task",
    description: BY_ID_OR_NUMBER,
    query: IncludeHistory,
    response: one(Task),
  }),
  ...onBothApis("POST", "/chats/{chat_id}/tasks/{id}", {
    summary: "Work on, edit, cancel or archive a task",
    description: `${BY_ID_OR_NUMBER} Every field but \`state\` needs an active task.`,
    body: TaskChanges,
    response: one(Task),
  }),
  ...onBothApis("GET", "/chats/{chat_id}/tasks/{id}/history", {
    summary: "Read a task's history, oldest first",
    description: BY_ID_OR_NUMBER,
    query: CursorQuery,
    response: list(TaskEvent, CursorMetadata),
  }),
  ...onBothApis("GET", "/chats/{chat_id}/board", {
    summary: "Read a room's goal",
    query: IncludeHistory,
    response: one(Board),
  }),
  ...onBothApis("PUT", "/chats/{chat_id}/board", {
    summary: "Set a room's goal",
    description: "A field that you leave out keeps its value.",
    body: GoalChanges,
    response: one(Board),
  }),
});
