import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { App } from "../core/app.js";
import { forbidden } from "../core/errors.js";
import { authenticate } from "../core/identity/authenticate.js";
import type { Caller } from "../core/identity/caller.js";
import type { Api } from "./api.js";
import { requestSecret } from "./credentials.js";
import { asApiError } from "./error-reply.js";
import { limitHeldBytes } from "./held-bytes.js";
import { parseBodiesAsJson } from "./input.js";
import { admit } from "./throttle.js";

/** The Host header is no witness here: under DNS rebinding it matches the foreign page's origin. */
function requireKnownOrigin({ settings }: App, origin: string | undefined): void {
  if (origin === undefined || origin === new URL(settings.publicUrl).origin) return;
  if (settings.corsOrigins.includes(origin)) return;
  throw forbidden("Pages of this origin may not call MCP. Add it to --cors-origins.", "origin_mismatch");
}

function webRequest(app: App, { method, headers }: FastifyRequest): Request {
  const pairs = Object.entries(headers).map(([name, value]) => [name, String(value)]);
  return new Request(`${app.settings.publicUrl}/mcp`, { method, headers: pairs });
}

/** Serves MCP behind the checks that REST has. The SDK is loaded by the first call. */
export function mountMcp(server: FastifyInstance, app: App, api: Api): void {
  async function guard(request: FastifyRequest): Promise<void> {
    requireKnownOrigin(app, request.headers.origin);
    request.caller = await authenticate(app, requestSecret(app, request.raw));
    admit(app, request.caller);
  }

  async function handler(request: FastifyRequest, reply: FastifyReply): Promise<Response> {
    const caller = request.caller as Caller;
    // Each call in a batch counts against the rate.
    if (Array.isArray(request.body)) for (const _call of request.body.slice(1)) admit(app, caller);
    const signal = api.abandonment(reply);
    // A stream's headers have left before a shutdown could ask for the connection to close.
    reply.raw.once("finish", () => signal.aborted && request.raw.socket.end());
    const { serveMcp } = await import("../mcp/server.js");
    const explain = (error: unknown) => asApiError(app, error, request.id);
    return serveMcp({ app, caller, signal, explain }, webRequest(app, request), request.body);
  }

  server.register(async (scope) => {
    parseBodiesAsJson(scope);
    limitHeldBytes(scope, app, "buffered");
    scope.route({ method: ["GET", "POST", "DELETE"], url: "/mcp", onRequest: guard, handler });
  });
}
