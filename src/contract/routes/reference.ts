import { defineRoutes } from "../route.js";

export const referenceRoutes = defineRoutes({
  "GET /openapi.json": {
    summary: "Read the REST API as OpenAPI 3.1",
    access: "public",
    at: ["/openapi.json"],
    rawResponse: "application/json",
  },
  "GET /asyncapi.json": {
    summary: "Read the socket API as AsyncAPI 3",
    access: "public",
    at: ["/asyncapi.json"],
    rawResponse: "application/json",
  },
  "GET /docs": {
    summary: "Browse both APIs",
    description: "One page that loads nothing else, so it also works offline and when saved.",
    access: "public",
    at: ["/docs"],
    rawResponse: "text/html",
  },
});
