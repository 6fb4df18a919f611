import type { IncomingMessage } from "node:http";
import type { Access } from "../contract/route.js";
import type { App } from "../core/app.js";
import { forbidden, unauthorized } from "../core/errors.js";
import type { Caller } from "../core/identity/caller.js";
import { checkOrigin, readCookie } from "./cookies.js";

function header(request: IncomingMessage, name: string): string | undefined {
  return (request.headers[name] as string | undefined) || undefined;
}

function bearerToken(request: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(header(request, "authorization") ?? "")?.[1];
}

/** Browsers attach a cookie whoever asks, and name the asker on all but same-origin reads. */
function sessionSecret(app: App, request: IncomingMessage, isRead: boolean): string | undefined {
  const secret = readCookie(app, request, "session");
  if (secret) checkOrigin(app, request, { required: !isRead });
  return secret;
}

/** The key, token or session that a REST request carries. */
export function requestSecret(app: App, request: IncomingMessage): string {
  const secret =
    header(request, "x-api-key") ??
    bearerToken(request) ??
    header(request, "x-auth-token") ??
    sessionSecret(app, request, request.method === "GET" || request.method === "HEAD");
  if (!secret) throw unauthorized("Send a key in the X-API-Key header, or a token as Authorization: Bearer.");
  return secret;
}

/** The same for a socket upgrade. A header wins even if it is bad: the query may hold a placeholder. */
export function upgradeSecret(app: App, request: IncomingMessage, query: URLSearchParams): string {
  const secret =
    header(request, "x-api-key") ??
    header(request, "x-auth-token") ??
    (query.get("token") ||
      query.get("api_key") ||
      bearerToken(request) ||
      sessionSecret(app, request, false));
  if (!secret) throw unauthorized("Send a key as api_key or in the X-API-Key header, or a token as token.");
  return secret;
}

/** Refuses the wrong kind of caller. Admins need `requireAdmin` as well. */
export function requireKind(caller: Caller, access: Access): void {
  if (access === "agent" && caller.type !== "Agent") {
    throw forbidden("This route takes an agent's key. People use the routes under /api/v1/me.");
  }
  if ((access === "user" || access === "admin") && caller.type !== "User") {
    throw forbidden("This route takes a person's credential. Agents use the routes under /api/v1/agent.");
  }
}
