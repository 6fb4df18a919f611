import type { FastifyReply } from "fastify";
import type { App } from "../../core/app.js";
import { SECOND } from "../../core/clock.js";
import { clearQueue, retryDelivery, skipDelivery } from "../../core/deliveries/interventions.js";
import type { Wait } from "../../core/deliveries/long-poll.js";
import { markMessage } from "../../core/deliveries/marks.js";
import { nextInAnyRoom, nextInRoom } from "../../core/deliveries/next.js";
import { listQueue } from "../../core/deliveries/queue-listing.js";
import { forbidden } from "../../core/errors.js";
import type { Api } from "../api.js";

const orEmpty = <Data>(data: Data | undefined): { data: Data } | undefined => data && { data };

export function serveDeliveryRoutes(api: Api, app: App): void {
  const waitOf = (seconds: number | undefined, reply: FastifyReply): Wait | undefined =>
    seconds ? { ms: seconds * SECOND, signal: api.abandonment(reply) } : undefined;

  api.on("GET /agent/chats/{chat_id}/messages", async ({ caller, params, query }) => {
    const { data, metadata } = await listQueue(app, caller, params.chat_id, query);
    return { data, metadata: { ...metadata, status_filter: query.status ?? null } };
  });
  api.on("GET /agent/chats/{chat_id}/messages/next", async ({ caller, params, query, reply }) =>
    orEmpty(await nextInRoom(app, caller, params.chat_id, waitOf(query.wait, reply))),
  );
  api.on("GET /agent/messages/next", async ({ caller, query, reply }) =>
    orEmpty(await nextInAnyRoom(app, caller, waitOf(query.wait, reply))),
  );

  for (const status of ["processing", "processed"] as const) {
    api.on(
      `POST /agent/chats/{chat_id}/messages/{id}/${status}`,
      async ({ caller, params }) =>
        orEmpty(await markMessage(app, caller, params.chat_id, params.id, { status })),
      { rechecksCaller: true },
    );
  }
  api.on(
    "POST /agent/chats/{chat_id}/messages/{id}/failed",
    async ({ caller, params, body: { error } }) =>
      orEmpty(await markMessage(app, caller, params.chat_id, params.id, { status: "failed", error })),
    { rechecksCaller: true },
  );
  api.on("POST /agent/delegation/token", () => {
    throw forbidden("This server has no credential providers to issue a token from.", "delegation_denied");
  });

  api.on(
    "POST /me/chats/{chat_id}/messages/{id}/deliveries/{agent_id}/retry",
    async ({ caller, params }) => ({
      data: await retryDelivery(app, caller, params.chat_id, params.id, params.agent_id),
    }),
  );
  api.on("POST /me/chats/{chat_id}/messages/{id}/deliveries/{agent_id}/skip", async ({ caller, params }) => ({
    data: await skipDelivery(app, caller, params.chat_id, params.id, params.agent_id),
  }));
  api.on("DELETE /me/chats/{chat_id}/participants/{id}/queue", async ({ caller, params }) => ({
    data: { skipped: await clearQueue(app, caller, params.chat_id, params.id) },
  }));
}
