import { Readable } from "node:stream";
import { create as contentDisposition } from "content-disposition";
import type { App } from "../../core/app.js";
import { exportRoom } from "../../core/transfer/export.js";
import { importRoom } from "../../core/transfer/import.js";
import type { Api } from "../api.js";
import { streamedBody } from "../streamed-body.js";

export function serveTransferRoutes(api: Api, app: App): void {
  api.on("GET /me/chats/{id}/export", async ({ caller, params, query, request, reply }) => {
    const { fileName, mediaType, content } = await exportRoom(app, caller, params.id, query.format);
    reply.headers({
      "content-type": mediaType,
      "content-disposition": contentDisposition(fileName),
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    });
    const body = request.method === "HEAD" ? [] : content;
    return Readable.from(body, { objectMode: false, signal: api.abandonment(reply) });
  });
  api.on("POST /me/chats/import", async ({ caller, request, reply }) => {
    const abandoned = api.abandonment(reply);
    const file = { ...streamedBody(request, reply, abandoned), abandoned };
    return { data: { id: await importRoom(app, caller, file) } };
  });
}
