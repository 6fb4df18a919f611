import type { App } from "../../core/app.js";
import { ApiError } from "../../core/errors.js";
import type { Api } from "../api.js";

export function serveTransferRoutes(api: Api, _app: App): void {
  api.on(["GET /me/chats/{id}/export", "POST /me/chats/import"], () => {
    throw new ApiError(501, "not_implemented", "This server cannot export or import yet.");
  });
}
