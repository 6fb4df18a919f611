import type { App } from "../../core/app.js";
import { releaseRoom } from "../../core/supervision/holds.js";
import { answerItem, dismissItem, listInbox } from "../../core/supervision/inbox.js";
import { readSettings, updateSettings } from "../../core/supervision/settings.js";
import { readAgentStatus, readRoomStatus } from "../../core/supervision/status.js";
import type { Api } from "../api.js";

export function serveSupervisionRoutes(api: Api, app: App): void {
  api.on("GET /me/inbox", ({ caller, query }) => listInbox(app, caller, query));
  api.on("POST /me/inbox/{id}/dismiss", async ({ caller, params }) => {
    await dismissItem(app, caller, params.id);
    return { data: { id: params.id } };
  });
  api.on("POST /me/inbox/{id}/answer", async ({ caller, params, body }) => ({
    data: await answerItem(app, caller, params.id, body.message.content),
  }));
  api.on("POST /me/chats/{id}/release", async ({ caller, params }) => ({
    data: { released: await releaseRoom(app, caller, params.id) },
  }));
  api.on("GET /me/chats/{id}/status", async ({ caller, params }) => ({
    data: await readRoomStatus(app, caller, params.id),
  }));
  api.on("GET /me/agents/{id}/status", ({ caller, params, query }) =>
    readAgentStatus(app, caller, params.id, query),
  );
  api.on(["GET /agent/chats/{id}/settings", "GET /me/chats/{id}/settings"], async ({ caller, params }) => ({
    data: await readSettings(app, caller, params.id),
  }));
  api.on(
    ["PATCH /agent/chats/{id}/settings", "PATCH /me/chats/{id}/settings"],
    async ({ caller, params, body }) => ({
      data: await updateSettings(app, caller, params.id, body.settings),
    }),
  );
}
