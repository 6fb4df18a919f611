import { limits } from "../../contract/limits.js";
import { BAND_API_VERSION } from "../../contract/routes/meta.js";
import type { App } from "../../core/app.js";
import { iso } from "../../core/clock.js";
import { release } from "../../core/release.js";
import type { Api } from "../api.js";
import { BURST_SECONDS } from "../throttle.js";

const alive = { status: "ok", api_version: BAND_API_VERSION } as const;

export function serveMetaRoutes(api: Api, app: App): void {
  api.on("GET /health", () => ({
    ...alive,
    version: release.version,
    timestamp: iso(app.clock.now()),
    node_id: app.nodeId,
  }));
  api.on("GET /version", () => release);
  api.on("GET /api/version", () => ({ agent_version: BAND_API_VERSION }));
  api.on("GET /test", ({ caller }) => ({
    ...alive,
    message: "The credential works.",
    auth_type: caller.type === "User" ? ("user" as const) : ("agent" as const),
  }));
  api.on("GET /limits", () => {
    const { rateLimit } = app.settings;
    return { data: { ...limits, requests_per_second: rateLimit, request_burst: rateLimit * BURST_SECONDS } };
  });
}
