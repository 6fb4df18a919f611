import { z } from "zod";
import { visible } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { type Board, Heading, Prose, type Task, TaskState, WorkStatus } from "../../contract/tasks.js";
import { labelOf } from "../../core/names.js";
import { readBoard, setGoal } from "../../core/tasks/goal.js";
import { listTasks, readTask } from "../../core/tasks/read-tasks.js";
import { createTask, updateTask } from "../../core/tasks/write-tasks.js";
import { clip } from "../../core/text.js";
import { roomIdOf } from "../lookup.js";
import { Cursor, defineTool, needed, neededAny, RoomName } from "../tool.js";
import { LISTED_CHARACTERS, nextCursor, timeView } from "../views.js";

const HISTORY_SHOWN = 20;

function summaryView({ number, subject, state, overall_status, assignments }: Task): object {
  return {
    task: number,
    subject,
    state: state === "active" ? undefined : state,
    status: overall_status,
    assignees: assignments.map(({ assignee, status, active_form }) => ({
      who: labelOf(assignee),
      status,
      doing: active_form || undefined,
    })),
  };
}

function detailView(task: Task): object {
  const history = task.history?.slice(-HISTORY_SHOWN).map(({ event, actor, at, payload }) => ({
    event,
    by: labelOf(actor),
    at: timeView(at),
    comment: typeof payload.text === "string" ? clip(payload.text, LISTED_CHARACTERS) : undefined,
  }));
  return { ...summaryView(task), detail: task.detail || undefined, history };
}

function goalView({ goal_title, goal_summary }: Board): object | undefined {
  if (!goal_title && !goal_summary) return undefined;
  return { subject: goal_title ?? undefined, detail: goal_summary ?? undefined };
}

export const tasksTool = defineTool({
  name: "tasks",
  description:
    "A room's task board and goal. Actions: list (state); read (task); create (subject, detail); update " +
    "(task, and any of status, doing, comment, subject, detail, state); set_goal (subject, detail). Setting " +
    "a status makes you an assignee. The board wakes nobody: to hand a task to someone, also send a message.",
  effect: "may_remove",
  input: z.strictObject({
    action: z.enum(["list", "read", "create", "update", "set_goal"]),
    room: RoomName,
    task: z.number().int().min(1).optional().describe("The task's number."),
    subject: visible(Heading).optional(),
    detail: Prose.optional(),
    status: WorkStatus.optional().describe("Of your own work on the task."),
    doing: visible(Heading).optional().describe("What you are doing now."),
    comment: visible(Prose).optional(),
    state: TaskState.exclude(["superseded"]).optional(),
    cursor: Cursor,
  }),
  async run(context, input) {
    const { app, caller } = context;
    const { action, room, task, cursor, doing, ...changes } = input;
    const roomId = await roomIdOf(context, room);
    switch (action) {
      case "list": {
        const query = { state: input.state ?? "active", cursor, limit: limits.page_size } as const;
        const { data, metadata } = await listTasks(app, caller, roomId, query);
        const goal = cursor ? undefined : goalView(await readBoard(app, caller, roomId));
        return { goal, tasks: data.map(summaryView), ...nextCursor(metadata) };
      }
      case "read":
        return detailView(
          await readTask(app, caller, roomId, `${needed(input, "task")}`, { include: "history" }),
        );
      case "create": {
        const { subject: _, detail, ...work } = { ...changes, active_form: doing };
        const made = await createTask(app, caller, roomId, { subject: needed(input, "subject"), detail });
        const hasWork = Object.values(work).some(Boolean);
        return summaryView(hasWork ? await updateTask(app, caller, roomId, made.id, work) : made);
      }
      case "update":
        neededAny(input, ["status", "doing", "comment", "subject", "detail", "state"]);
        return summaryView(
          await updateTask(app, caller, roomId, `${needed(input, "task")}`, {
            ...changes,
            active_form: doing,
          }),
        );
      case "set_goal": {
        neededAny(input, ["subject", "detail"]);
        const goal = { goal_title: input.subject, goal_summary: input.detail };
        return { goal: goalView(await setGoal(app, caller, roomId, goal)) };
      }
    }
  },
});
