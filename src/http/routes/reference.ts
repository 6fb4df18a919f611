import { type App, perApp } from "../../core/app.js";
import type { Api } from "../api.js";

/**
 * Anyone may ask for these, so each is made once, as bytes that all slow readers share.
 * Few servers are ever asked, so not before that.
 */
const documents = {
  "GET /openapi.json": perApp(async ({ settings }) => {
    const { describeRest } = await import("../reference/openapi.js");
    return Buffer.from(JSON.stringify(describeRest(settings.publicUrl), null, 2));
  }),
  "GET /asyncapi.json": perApp(async ({ settings }) => {
    const { describeSocket } = await import("../reference/asyncapi.js");
    return Buffer.from(JSON.stringify(describeSocket(settings.publicUrl), null, 2));
  }),
};
const page = perApp(async ({ settings }) =>
  Buffer.from((await import("../reference/page.js")).renderPage(settings.publicUrl)),
);

export function serveReferenceRoutes(api: Api, app: App): void {
  for (const key of ["GET /openapi.json", "GET /asyncapi.json"] as const) {
    api.on(key, ({ reply }) => {
      reply.type("application/json; charset=utf-8");
      return documents[key](app);
    });
  }
  api.on("GET /docs", ({ reply }) => {
    reply.type("text/html; charset=utf-8");
    reply.header("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:");
    return page(app);
  });
}
