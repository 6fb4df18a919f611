import cors from "@fastify/cors";
import Fastify, { errorCodes, type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import { limits } from "../contract/limits.js";
import { BAND_API_VERSION } from "../contract/routes/meta.js";
import type { App } from "../core/app.js";
import { MINUTE, SECOND } from "../core/clock.js";
import { ApiError } from "../core/errors.js";
import { clip } from "../core/text.js";
import { Api } from "./api.js";
import { mountConsole } from "./console.js";
import { asApiError, errorBody, errorHeaders, newRequestId } from "./error-reply.js";
import { watchIdleConnections } from "./idle-connections.js";
import { mountMcp } from "./mcp-endpoint.js";
import { metricsOf } from "./metrics.js";
import { mountRoutes } from "./mount.js";
import { subjects } from "./routes/index.js";
import { Request, serveSockets } from "./socket-upgrade.js";

/** A key or token that was put in a path by mistake: for a key's id, or after an `&` in place of the `?`. */
const SECRET = /(band_[a-z]_|eyJ)[\w.-]+/g;

/** Keys arrive in query strings, so only the path is ever logged or echoed. */
function pathOf({ url }: FastifyRequest): string {
  return clip((url.split("?", 1)[0] as string).replace(SECRET, "$1…"), 300);
}

function bodyTooLarge({ routeOptions }: FastifyRequest): ApiError {
  const problem = `The body is larger than the limit of ${routeOptions.bodyLimit} bytes.`;
  return new ApiError(413, "payload_too_large", problem);
}

export function createHttpServer(app: App): FastifyInstance {
  const { tls, trustedProxies, corsOrigins } = app.settings;
  const metrics = metricsOf(app);

  function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const isTooLarge = error instanceof errorCodes.FST_ERR_CTP_BODY_TOO_LARGE;
    const refusal = isTooLarge ? bodyTooLarge(request) : asApiError(app, error, request.id);
    reply.code(refusal.status).headers(errorHeaders(refusal)).send(errorBody(refusal, request.id));
  }

  const server: FastifyInstance = Fastify({
    ...(tls ? { https: { ...tls, IncomingMessage: Request } } : { http: { IncomingMessage: Request } }),
    bodyLimit: limits.request_body_bytes,
    // Longer than the usual proxy's 60 s, so that the proxy is the one to close.
    keepAliveTimeout: 75 * SECOND,
    requestTimeout: 10 * MINUTE,
    return503OnClosing: false,
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 300 },
    genReqId: newRequestId,
    frameworkErrors: sendError,
  });
  server.setErrorHandler(sendError);
  server.setNotFoundHandler((request) => {
    throw new ApiError(404, "not_found", `There is no route ${request.method} ${pathOf(request)}.`);
  });
  server.addHook("onRequest", (request, reply, done) => {
    reply.header("x-api-version", BAND_API_VERSION).header("x-request-id", request.id);
    done();
  });
  server.addHook("onResponse", (request, reply, done) => {
    metrics?.countRequest(request, reply);
    // A load balancer asks every few seconds.
    if (request.url === "/ready" && reply.statusCode === 200) return done();
    const { id: request_id, method, caller } = request;
    const ms = Math.round(reply.elapsedTime * 10) / 10;
    app.log.info(
      { request_id, method, path: pathOf(request), status: reply.statusCode, ms, actor: caller?.id },
      "request",
    );
    done();
  });
  if (corsOrigins.length > 0) {
    const methods = ["GET", "POST", "PUT", "PATCH", "DELETE"];
    server.register(cors, {
      origin: corsOrigins,
      methods,
      exposedHeaders: ["retry-after", "content-disposition"],
    });
  }

  const api = new Api();
  for (const serve of subjects) serve(api, app);
  mountRoutes(server, app, api);
  mountMcp(server, app, api);
  mountConsole(server);
  const closeSockets = serveSockets(server.server, app);
  const closeIdleConnections = watchIdleConnections(server.server);
  server.addHook("preClose", async () => {
    closeIdleConnections();
    api.stopWaiting();
    await closeSockets();
  });
  return server;
}
