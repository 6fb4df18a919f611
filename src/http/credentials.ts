import type { IncomingMessage } from "node:http";
import type { Access } from "../contract/route.js";
import type { App } from "../core/app.js";
import { forbidden, unauthorized } from "../core/errors.js";
import { requireActor } from "../core/identity/actors.js";
import type { Caller } from "../core/identity/caller.js";

function header(request: IncomingMessage, name: string): string | undefined {
  return (request.headers[name] as string | undefined) || undefined;
}

/** The key or token that a REST request carries. */
export function requestSecret(_app: App, request: IncomingMessage): string {
  const secret =
    header(request, "x-api-key") ?? /^Bearer +(\S+)$/i.exec(header(request, "authorization") ?? "")?.[1];
  if (!secret) throw unauthorized("Send a key in the X-API-Key header, or a token as Authorization: Bearer.");
  return secret;
}

/** The key or token of a socket upgrade. A header wins even if it is bad: the query may hold a placeholder. */
export function upgradeSecret(_app: App, request: IncomingMessage, query: URLSearchParams): string {
  const secret =
    header(request, "x-api-key") ??
    header(request, "x-auth-token") ??
    (query.get("token") || query.get("api_key"));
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

export async function requireAdmin(app: App, caller: Caller): Promise<void> {
  if (!(await requireActor(app.reader, caller.id)).is_admin) throw forbidden("Only an admin can do this.");
}
