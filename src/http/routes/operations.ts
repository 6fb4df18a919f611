import type { App } from "../../core/app.js";
import { ApiError, unauthorized } from "../../core/errors.js";
import { hashSecret } from "../../core/identity/credentials.js";
import type { Api } from "../api.js";
import { METRICS_CONTENT_TYPE, metricsOf } from "../metrics.js";

export function serveOperationRoutes(api: Api, app: App): void {
  api.on("GET /ready", async () => {
    await app.check();
    return { status: "ready" as const };
  });

  api.on("GET /metrics", async ({ request, reply }) => {
    const { metricsToken } = app.settings;
    if (!metricsToken)
      throw new ApiError(404, "not_found", "Metrics are served here only with --metrics-token.");
    const given = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    // Hashes are compared, so the time taken says nothing of the token.
    if (hashSecret(given) !== hashSecret(metricsToken)) {
      throw unauthorized("Send the metrics token as Authorization: Bearer.");
    }
    const text = await metricsOf(app)?.scrape();
    reply.type(METRICS_CONTENT_TYPE);
    return text;
  });
}
