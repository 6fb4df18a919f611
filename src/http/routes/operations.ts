import type { App } from "../../core/app.js";
import type { Api } from "../api.js";

export function serveOperationRoutes(api: Api, app: App): void {
  api.on("GET /ready", async () => {
    await app.check();
    return { status: "ready" as const };
  });
}
