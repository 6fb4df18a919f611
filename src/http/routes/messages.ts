import type { FastifyRequest } from "fastify";
import type { App } from "../../core/app.js";
import { deleteMessage, editMessage, setPinned } from "../../core/messages/amend.js";
import { readContext, readHistory, readPins, readRow } from "../../core/messages/history.js";
import { postEvent } from "../../core/messages/post-event.js";
import { sendMessage } from "../../core/messages/send.js";
import { withMeta } from "../../core/pagination.js";
import type { Api } from "../api.js";

const idempotencyKey = (request: FastifyRequest): string | undefined =>
  request.headers["idempotency-key"] as string | undefined;

function servePosting(api: Api, app: App): void {
  const options = { rechecksCaller: true };
  api.on(
    ["POST /agent/chats/{chat_id}/messages", "POST /me/chats/{chat_id}/messages"],
    async ({ caller, params, body, request }) => ({
      data: await sendMessage(app, caller, params.chat_id, body.message, {
        idempotencyKey: idempotencyKey(request),
      }),
    }),
    options,
  );
  api.on(
    ["POST /agent/chats/{chat_id}/notes", "POST /me/chats/{chat_id}/notes"],
    async ({ caller, params, body, request }) => ({
      data: await sendMessage(app, caller, params.chat_id, body.message, {
        isNote: true,
        idempotencyKey: idempotencyKey(request),
      }),
    }),
    options,
  );
  api.on(
    ["POST /agent/chats/{chat_id}/events", "POST /me/chats/{chat_id}/events"],
    async ({ caller, params, body, request }) => ({
      data: await postEvent(app, caller, params.chat_id, body.event, idempotencyKey(request)),
    }),
    options,
  );
}

function serveReading(api: Api, app: App): void {
  api.on("GET /me/chats/{chat_id}/messages", ({ caller, params, query }) =>
    readHistory(app, caller, params.chat_id, query),
  );
  api.on("GET /me/chats/{chat_id}/messages/{id}", async ({ caller, params }) => ({
    data: await readRow(app, caller, params.chat_id, params.id),
  }));
  api.on("GET /agent/chats/{chat_id}/context", async ({ caller, params, query }) =>
    withMeta(await readContext(app, caller, params.chat_id, caller.id, query)),
  );
  api.on("GET /me/chats/{chat_id}/participants/{id}/context", async ({ caller, params, query }) =>
    withMeta(await readContext(app, caller, params.chat_id, params.id, query)),
  );
  api.on(["GET /agent/chats/{chat_id}/pins", "GET /me/chats/{chat_id}/pins"], async ({ caller, params }) => ({
    data: await readPins(app, caller, params.chat_id),
  }));
}

function serveAmending(api: Api, app: App): void {
  api.on("PATCH /me/chats/{chat_id}/messages/{id}", async ({ caller, params, body }) => ({
    data: await editMessage(app, caller, params.chat_id, params.id, body.message.content),
  }));
  api.on("DELETE /me/chats/{chat_id}/messages/{id}", async ({ caller, params }) => {
    await deleteMessage(app, caller, params.chat_id, params.id);
    return { data: { id: params.id } };
  });
  api.on(
    ["PUT /agent/chats/{chat_id}/pins/{id}", "PUT /me/chats/{chat_id}/pins/{id}"],
    async ({ caller, params }) => ({
      data: await setPinned(app, caller, params.chat_id, params.id, true),
    }),
  );
  api.on(
    ["DELETE /agent/chats/{chat_id}/pins/{id}", "DELETE /me/chats/{chat_id}/pins/{id}"],
    async ({ caller, params }) => ({
      data: await setPinned(app, caller, params.chat_id, params.id, false),
    }),
  );
}

export function serveMessageRoutes(api: Api, app: App): void {
  servePosting(api, app);
  serveReading(api, app);
  serveAmending(api, app);
}
