import type { App } from "../../core/app.js";
import { listUnread, markRead } from "../../core/unread/unread.js";
import type { Api } from "../api.js";

export function serveUnreadRoutes(api: Api, app: App): void {
  api.on("GET /me/unread", async ({ caller }) => ({ data: await listUnread(app, caller.id) }));
  api.on("PUT /me/chats/{chat_id}/read", async ({ caller, params, body }) => ({
    data: await markRead(app, caller, params.chat_id, body.message_id ?? undefined),
  }));
}
