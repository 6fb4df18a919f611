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
});
