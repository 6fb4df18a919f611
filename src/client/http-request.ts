import type { AnyInput } from "./route-types.js";

/** Routes that are served from the root alone. */
const OUTSIDE_API = /^\/(api\/|docs|metrics$|ready$)/;
const TAKES_IDEMPOTENCY_KEY = /^POST \/(agent|me)\/chats\/\{chat_id\}\/(messages|notes|events)$/;

/** As much of a `Response` as a JSON call reads. */
export interface Answer {
  status: number;
  headers: { get(name: string): string | null };
  text(): Promise<string>;
}

/** Sends one request, and follows no redirect. */
export type JsonTransport = (
  url: string,
  request: { method: string; headers: Record<string, string>; body: string | undefined; signal: AbortSignal },
) => Promise<Answer>;

export interface HttpRequest {
  url: string;
  init: RequestInit & { method: string; headers: Record<string, string> };
  /** Sending it twice has the effect of sending it once. */
  isRepeatable: boolean;
  /** Its body is used up by the first try. */
  isStreamed: boolean;
  hasRawBody: boolean;
}

/** Browsers offer `crypto.randomUUID` only on HTTPS and localhost. */
function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("-");
}

export function urlOf(base: string, key: string, { params = {}, query = {} }: AnyInput): string {
  const template = key.slice(key.indexOf(" ") + 1);
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = params[name];
    // An empty or dotted segment would turn the call into one to another route.
    if (!value || /^\.\.?$/.test(value)) throw new TypeError(`${key} needs params.${name}.`);
    return encodeURIComponent(value);
  });
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) if (value != null) search.append(name, String(value));
  }
  return `${base}${OUTSIDE_API.test(template) ? "" : "/api/v1"}${path}${`?${search}`.replace(/\?$/, "")}`;
}

function isRaw(body: unknown): boolean {
  // Node loads each of the classes below when it is first named.
  if (body === undefined || body?.constructor === Object) return false;
  return (
    typeof body === "string" ||
    ArrayBuffer.isView(body) ||
    [Blob, ArrayBuffer, ReadableStream].some((kind) => body instanceof kind)
  );
}

export function buildRequest(
  base: string,
  apiKey: string | undefined,
  key: string,
  input: AnyInput,
): HttpRequest {
  const method = key.slice(0, key.indexOf(" "));
  const given = Object.entries(input.headers ?? {});
  const headers = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]));
  if (apiKey) headers["x-api-key"] = apiKey;
  const isKeyed = TAKES_IDEMPOTENCY_KEY.test(key);
  if (isKeyed) headers["idempotency-key"] ??= input.idempotencyKey ?? randomKey();

  const hasRawBody = isRaw(input.body);
  if (!hasRawBody && input.body !== undefined) headers["content-type"] = "application/json";
  const body = hasRawBody ? input.body : JSON.stringify(input.body);
  return {
    url: urlOf(base, key, input),
    // A redirect would carry the key to wherever it points.
    init: { method, headers, body, redirect: "manual", duplex: "half" } as HttpRequest["init"],
    isRepeatable: method === "GET" || isKeyed,
    isStreamed: hasRawBody && body instanceof ReadableStream,
    hasRawBody,
  };
}
