import { ControlMode } from "../../contract/executions.js";
import type { App } from "../../core/app.js";
import { reportActivity } from "../../core/executions/activity.js";
import { controlExecution, controlRoom, listExecutions } from "../../core/executions/control.js";
import { readSilences } from "../../core/executions/silences.js";
import type { Api } from "../api.js";

export function serveExecutionRoutes(api: Api, app: App): void {
  api.on(
    "POST /agent/chats/{chat_id}/activity",
    async ({ caller, params, body }) => ({
      data: { working: await reportActivity(app, caller, params.chat_id, body) },
    }),
    { rechecksCaller: true },
  );
  api.on("GET /me/chats/{chat_id}/participants/{id}/silences", async ({ caller, params, query }) => ({
    data: await readSilences(app, caller, params.chat_id, params.id, query),
  }));
  api.on("GET /me/agents/{id}/executions", async ({ caller, params }) => ({
    data: await listExecutions(app, caller, params.id),
  }));
  for (const mode of ControlMode.options) {
    api.on(`POST /me/chats/{id}/agents/${mode}`, async ({ caller, params }) => ({
      data: { mode, agent_ids: await controlRoom(app, caller, params.id, mode) },
    }));
    api.on(`POST /me/agents/{id}/executions/{execution_id}/${mode}`, async ({ caller, params }) => ({
      data: await controlExecution(app, caller, params.id, params.execution_id, mode),
    }));
  }
}
