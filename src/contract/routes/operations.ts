import { z } from "zod";
import { defineRoutes } from "../route.js";

export const operationRoutes = defineRoutes({
  "GET /ready": {
    summary: "Tell whether this node can serve",
    description: "Answers 503 while the node cannot reach its store or hear the other nodes.",
    access: "public",
    at: ["/ready"],
    response: z.object({ status: z.literal("ready") }),
  },
  "GET /metrics": {
    summary: "Read this node's Prometheus metrics",
    description: "Served only if the server has a metrics token. Keys and sessions do not open it.",
    access: "public",
    at: ["/metrics"],
    headers: { Authorization: "`Bearer` and the metrics token" },
    rawResponse: "text/plain",
  },
});
