import type { App } from "../../core/app.js";
import { readBoard, setGoal } from "../../core/tasks/goal.js";
import { listTasks, readTask, readTaskHistory } from "../../core/tasks/read-tasks.js";
import { createTask, updateTask } from "../../core/tasks/write-tasks.js";
import type { Api } from "../api.js";

export function serveTaskRoutes(api: Api, app: App): void {
  for (const root of ["agent", "me"] as const) {
    const room = `/${root}/chats/{chat_id}` as const;
    api.on(`GET ${room}/tasks`, ({ caller, params, query }) => listTasks(app, caller, params.chat_id, query));
    api.on(`POST ${room}/tasks`, async ({ caller, params, body }) => ({
      data: await createTask(app, caller, params.chat_id, body),
    }));
    api.on(`GET ${room}/tasks/{id}`, async ({ caller, params, query }) => ({
      data: await readTask(app, caller, params.chat_id, params.id, query),
    }));
    api.on(`POST ${room}/tasks/{id}`, async ({ caller, params, body }) => ({
      data: await updateTask(app, caller, params.chat_id, params.id, body),
    }));
    api.on(`GET ${room}/tasks/{id}/history`, ({ caller, params, query }) =>
      readTaskHistory(app, caller, params.chat_id, params.id, query),
    );
    api.on(`GET ${room}/board`, async ({ caller, params, query }) => ({
      data: await readBoard(app, caller, params.chat_id, query),
    }));
    api.on(`PUT ${room}/board`, async ({ caller, params, body }) => ({
      data: await setGoal(app, caller, params.chat_id, body),
    }));
  }
}
