import { IncomingMessage, type Server } from "node:http";
import { WebSocketServer } from "ws";
import { CloseCode, SOCKET_PATH } from "../contract/channel.js";
import { IdInput } from "../contract/fields.js";
import { limits } from "../contract/limits.js";
import type { App } from "../core/app.js";
import { ApiError, forbidden, unavailable } from "../core/errors.js";
import { actAsAgent, authenticate } from "../core/identity/authenticate.js";
import type { Connection } from "../realtime/connection.js";
import { gatewayOf } from "../realtime/gateway.js";
import { upgradeSecret } from "./credentials.js";
import { asApiError, errorBody, errorHeaders, newRequestId } from "./error-reply.js";
import { admit } from "./throttle.js";

/**
 * Node hands every request with an `Upgrade` header to the socket server, and Java's HTTP client
 * offers `h2c` on plain REST calls. This request counts as an upgrade on the socket's path alone.
 */
export class Request extends IncomingMessage {
  declare asksToUpgrade: boolean;

  get upgrade(): boolean {
    return this.asksToUpgrade && this.url?.split("?", 1)[0] === SOCKET_PATH;
  }

  set upgrade(asks: boolean) {
    this.asksToUpgrade = asks;
  }
}

/** Resolves to nothing for a client that speaks another version, which must not evict the agent's socket. */
async function admitSocket(app: App, request: IncomingMessage): Promise<Connection | undefined> {
  const query = new URL(request.url as string, "http://localhost").searchParams;
  let caller = await authenticate(app, upgradeSecret(app, request, query));
  const agentId = query.get("agent_id");
  // JavaScript clients send an unset id as the word.
  if (agentId && agentId !== "undefined")
    caller = await actAsAgent(app, caller, IdInput.safeParse(agentId).data ?? "");
  admit(app, caller);

  const onConflict = (caller.type === "Agent" && query.get("on_conflict")) || "supersede";
  if (onConflict !== "supersede" && onConflict !== "reject") {
    throw new ApiError(400, "invalid_on_conflict", "on_conflict must be supersede or reject.");
  }
  return query.get("vsn") === "2.0.0" ? gatewayOf(app).admit(caller, request.socket, onConflict) : undefined;
}

/** Band's TypeScript SDK reads a refusal only if its status and code are one of the pairs that it knows. */
function asUpgradeError(error: ApiError): ApiError {
  if (error.status === 401) return forbidden(error.message);
  if (error.status === 429)
    return new ApiError(429, "too_many_requests", error.message, undefined, error.retryAfterSeconds);
  return error.status === 503 ? unavailable(error.message, "tracking_failed") : error;
}

/** Returns a function that closes every socket. */
export function serveSockets(server: Server, app: App): () => Promise<void> {
  const gateway = gatewayOf(app);
  const admitted = new WeakMap<IncomingMessage, Connection | undefined>();
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: limits.socket_frame_bytes,
    // Refused before the upgrade: after an accept and a close, Phoenix clients would retry every 10 ms.
    verifyClient({ req }, done) {
      const request_id = newRequestId();
      const record = (status: number, actor?: string): void =>
        app.log.info({ request_id, method: "GET", path: SOCKET_PATH, status, actor }, "request");
      admitSocket(app, req).then(
        (connection) => {
          record(101, connection?.caller.id);
          admitted.set(req, connection);
          done(true);
        },
        (error) => {
          const refusal = asUpgradeError(asApiError(app, error, request_id));
          record(refusal.status);
          const headers = { ...errorHeaders(refusal), "Content-Type": "application/json" };
          done(false, refusal.status, JSON.stringify(errorBody(refusal, request_id)), headers);
        },
      );
    },
  });

  server.on("upgrade", (request, stream, head) => {
    sockets.handleUpgrade(request, stream, head, (socket) => {
      socket.on("error", ignoreClientFault);
      const connection = admitted.get(request);
      if (connection) gateway.open(connection, socket);
      else socket.close(CloseCode.ProtocolFailure, "Connect with vsn=2.0.0");
    });
  });
  return () => gateway.close();
}

/** `ws` has already closed the socket, with a code that tells the client what it did wrong. */
function ignoreClientFault(): void {}
