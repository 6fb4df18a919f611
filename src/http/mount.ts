import type { FastifyInstance, FastifyRequest, onRequestHookHandler, RouteOptions } from "fastify";
import { limits } from "../contract/limits.js";
import { type Access, addressOf, type RouteSpec } from "../contract/route.js";
import { type RouteKey, routes } from "../contract/routes/index.js";
import type { App } from "../core/app.js";
import { requireAdmin } from "../core/identity/admin.js";
import { authenticate, recallCaller } from "../core/identity/authenticate.js";
import type { Caller } from "../core/identity/caller.js";
import type { Api, Binding, Call } from "./api.js";
import { requestSecret, requireKind } from "./credentials.js";
import { limitHeldBytes } from "./held-bytes.js";
import { cleanParams, cleanQuery, parseBodiesAsJson, validatorOf } from "./input.js";
import { admit } from "./throttle.js";

declare module "fastify" {
  interface FastifyRequest {
    caller: Caller | undefined;
  }
}

/** Runs before the body is read, so that a stranger cannot make the server buffer one. */
function guard(app: App, access: Access, { rechecksCaller }: Binding): onRequestHookHandler {
  function letIn(request: FastifyRequest, caller: Caller): void {
    request.caller = caller;
    admit(app, caller);
    requireKind(caller, access);
  }
  async function askStore(request: FastifyRequest, secret: string): Promise<void> {
    const caller = await authenticate(app, secret);
    letIn(request, caller);
    if (access === "admin") await requireAdmin(app.reader, caller);
  }
  return (request, _, done) => {
    const secret = requestSecret(app, request.raw);
    const recalled = rechecksCaller && access !== "admin" && recallCaller(app, secret);
    // Fastify waits for a promise or for `done`, and the second is quicker.
    if (!recalled) return askStore(request, secret);
    letIn(request, recalled);
    return done();
  };
}

function handlerOf(spec: RouteSpec, binding: Binding): RouteOptions["handler"] {
  const [validQuery, validBody] = [spec.query, spec.body].map((schema) => schema && validatorOf(schema));
  return async (request, reply) => {
    const call = {
      caller: request.caller,
      params: cleanParams(request.params as Record<string, string>),
      query: validQuery?.(cleanQuery(request.query as Record<string, string>)),
      body: validBody?.(request.body ?? {}),
      request,
      reply: reply.code(spec.status ?? 200),
    };
    // A queued write keeps its body even if its client has gone.
    request.bodyHold?.retain();
    try {
      const answer = await binding.handler(call as Call<RouteKey>);
      return answer === undefined && !reply.sent ? reply.code(204).send() : answer;
    } finally {
      request.bodyHold?.release();
    }
  };
}

function mountWhere(server: FastifyInstance, app: App, api: Api, wanted: (spec: RouteSpec) => boolean): void {
  for (const [key, spec] of Object.entries(routes) as [RouteKey, RouteSpec][]) {
    if (!wanted(spec)) continue;
    const binding = api.bindings.get(key);
    if (!binding) throw new Error(`The route ${key} has no handler.`);
    const { method, paths, access } = addressOf(key, spec);
    for (const path of paths) {
      server.route({
        method,
        url: path.replace(/\{(\w+)\}/g, ":$1"),
        bodyLimit: access === "public" ? limits.public_body_bytes : limits.request_body_bytes,
        onRequest: access === "public" ? [] : [guard(app, access, binding)],
        handler: handlerOf(spec, binding),
      });
    }
  }
}

/** Serves every route of the contract: authenticates, validates, then calls its handler. */
export function mountRoutes(server: FastifyInstance, app: App, api: Api): void {
  server.decorateRequest("caller", undefined);
  server.removeAllContentTypeParsers();
  server.register(async (json) => {
    parseBodiesAsJson(json);
    limitHeldBytes(json, app, "buffered");
    mountWhere(json, app, api, (spec) => !spec.rawBody);
  });
  server.register(async (streamed) => {
    streamed.addContentTypeParser("*", async () => undefined);
    limitHeldBytes(streamed, app, "streamed");
    mountWhere(streamed, app, api, (spec) => Boolean(spec.rawBody));
  });
}
