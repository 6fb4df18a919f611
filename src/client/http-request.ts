import type { AnyInput } from "./route-types.js";

/** Routes that are served from the root alone. */
const OUTSIDE_API = /^\/(api\/|docs|metrics$|ready$)/;
const TAKES_IDEMPOTENCY_KEY = /^POST \/(agent|me)\/chats\/\{chat_id\}\/(messages|notes|events)$/;

export interface HttpRequest {
  url: string;
  init: RequestInit;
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
  const headers = new Headers(input.headers);
  if (apiKey) headers.set("x-api-key", apiKey);
  const isKeyed = TAKES_IDEMPOTENCY_KEY.test(key);
  if (isKeyed && !headers.has("idempotency-key"))
    headers.set("idempotency-key", input.idempotencyKey ?? randomKey());

  const hasRawBody = isRaw(input.body);
  if (!hasRawBody && input.body !== undefined) headers.set("content-type", "application/json");
  const body = hasRawBody ? input.body : JSON.stringify(input.body);
  return {
    url: urlOf(base, key, input),
    // A redirect would carry the key to wherever it points.
    init: { method, headers, body, redirect: "manual", duplex: "half" } as RequestInit,
    isRepeatable: method === "GET" || isKeyed,
    isStreamed: body instanceof ReadableStream,
    hasRawBody,
  };
}
