import { z } from "zod";
import { one } from "../envelopes.js";
import { Id } from "../fields.js";
import { defineRoutes } from "../route.js";

export const ExportFormat = z.enum(["json", "markdown"]);
export type ExportFormat = z.infer<typeof ExportFormat>;

export const transferRoutes = defineRoutes({
  "GET /me/chats/{id}/export": {
    summary: "Download a room's whole history",
    description:
      "Streams every message and event, oldest first. Only the JSON, which is Band's export format, can be imported. Attached files are named, not included.",
    query: z.object({ format: ExportFormat.optional().describe("`json` by default.") }),
    rawResponse: "*/*",
  },
  "POST /me/chats/import": {
    summary: "Make a new room from an exported file",
    description:
      "The body is the JSON file, from this server or from Band. The room appears whole or not at all. Its history wakes nobody, and each row has `metadata.imported`.",
    rawBody: "application/json",
    status: 201,
    response: one(z.object({ id: Id })),
  },
});
