import type { App } from "../../core/app.js";
import { search } from "../../core/search/search.js";
import type { Api } from "../api.js";

export function serveSearchRoutes(api: Api, app: App): void {
  api.on(["GET /agent/search", "GET /me/search"], ({ caller, query }) => search(app, caller, query));
}
