import { z } from "zod";
import { one } from "../envelopes.js";
import { Id, Timestamp } from "../fields.js";
import { defineRoutes } from "../route.js";

/** The release of Band's API that this server speaks. Clients switch features on by it. */
export const BAND_API_VERSION = "1.25.0";

export const metaRoutes = defineRoutes({
  "GET /health": {
    summary: "Tell whether the process is alive",
    access: "public",
    at: ["/health", "/api/v1/health"],
    response: z.object({
      status: z.literal("ok"),
      api_version: z.string(),
      version: z.string(),
      timestamp: Timestamp,
      node_id: Id.describe("New each time a process starts."),
    }),
  },
  "GET /version": {
    summary: "Read this server's release",
    access: "public",
    at: ["/version", "/api/v1/version"],
    response: z.object({
      version: z.string(),
      commit: z.string().nullable(),
      built_at: Timestamp.nullable(),
    }),
  },
  "GET /api/version": {
    summary: "Read the release of Band's API that this server speaks",
    access: "public",
    at: ["/api/version"],
    response: z.object({ agent_version: z.string() }),
  },
  "GET /test": {
    summary: "Check a credential",
    response: z.object({
      status: z.literal("ok"),
      message: z.string(),
      api_version: z.string(),
      auth_type: z.enum(["user", "agent"]),
    }),
  },
  "GET /limits": { summary: "List the limits in force", response: one(z.record(z.string(), z.number())) },
});
