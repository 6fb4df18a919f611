import type { App } from "../../core/app.js";
import type { Api } from "../api.js";

export function serveTransferRoutes(_api: Api, _app: App): void {}
