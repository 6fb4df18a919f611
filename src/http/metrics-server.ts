import Fastify, { type FastifyInstance } from "fastify";
import type { App } from "../core/app.js";
import { METRICS_CONTENT_TYPE, metricsOf } from "./metrics.js";

/** Serves `/metrics` and nothing else, with no token, for a port that only the monitoring network reaches. */
export function createMetricsServer(app: App): FastifyInstance {
  return Fastify({ forceCloseConnections: true }).get("/metrics", (_, reply) => {
    reply.type(METRICS_CONTENT_TYPE);
    return metricsOf(app)?.scrape();
  });
}
