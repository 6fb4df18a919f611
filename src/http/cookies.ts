import type { IncomingMessage } from "node:http";
import { parseCookie, stringifySetCookie } from "cookie";
import { type App, perApp } from "../core/app.js";
import { SECOND } from "../core/clock.js";
import { forbidden } from "../core/errors.js";

type Purpose = "session" | "device";

const publicUrlOf = perApp((app) => new URL(app.settings.publicUrl));
const isSecure = (app: App): boolean => publicUrlOf(app).protocol === "https:";

/** By default the public URL has the node's own port, which differs among the nodes behind one proxy. */
function browsersPort(app: App, { socket, headers }: IncomingMessage): string {
  const { port } = publicUrlOf(app);
  return port === String(socket.localPort) ? (/:(\d+)$/.exec(headers.host ?? "")?.[1] ?? "") : port;
}

/**
 * Browsers share cookies among a host's ports, so the name keeps two servers on one machine apart.
 * `__Host-` stops a sibling subdomain from planting one.
 */
function cookieName(app: App, request: IncomingMessage, purpose: Purpose): string {
  const port = browsersPort(app, request);
  return `${isSecure(app) ? "__Host-" : ""}bandstand_${purpose}${port && `_${port}`}`;
}

export function readCookie(app: App, request: IncomingMessage, purpose: Purpose): string | undefined {
  const { cookie } = request.headers;
  return (cookie && parseCookie(cookie)[cookieName(app, request, purpose)]) || undefined;
}

/** A `Set-Cookie` value. A lifetime of 0 removes the cookie. */
export function cookieHeader(
  app: App,
  request: IncomingMessage,
  { purpose, value, lifetimeMs }: { purpose: Purpose; value: string; lifetimeMs: number },
): string {
  return stringifySetCookie(cookieName(app, request, purpose), value, {
    httpOnly: true,
    sameSite: "strict",
    // The origin reveals a proxy's TLS that no setting mentions.
    secure: isSecure(app) || request.headers.origin?.startsWith("https:"),
    path: "/",
    maxAge: lifetimeMs / SECOND,
  });
}

/** The public URL is ours, and so is whatever name the browser dialled: it holds the cookie under that name. */
function isOwnOrigin(app: App, { origin, host }: IncomingMessage["headers"]): boolean {
  if (origin === publicUrlOf(app).origin || origin === `https://${host}`) return true;
  return origin === `http://${host}` && !isSecure(app);
}

/** Refuses a request from another site's page. `SameSite` alone would let in other ports and subdomains. */
export function checkOrigin(
  app: App,
  { headers }: IncomingMessage,
  { required }: { required: boolean },
): void {
  if (headers.origin === undefined ? !required : isOwnOrigin(app, headers)) return;
  throw forbidden(
    `The Origin header must be this server's own, ${publicUrlOf(app).origin}. Behind a proxy, set --public-url.`,
    "origin_mismatch",
  );
}
