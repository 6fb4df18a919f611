import { checkResponse } from "./contract-checks.js";

/**
 * Makes a request and checks the reply against the contract. A body that is a string, bytes or a
 * stream goes as it is. A reply that is not JSON comes back as `bytes`.
 */
export async function request(
  url,
  { method = "GET", body = undefined, headers = {}, signal = undefined } = {},
) {
  const isRaw = typeof body === "string" || body instanceof Uint8Array || body?.[Symbol.asyncIterator];
  const response = await fetch(url, {
    method,
    headers: { "content-type": "application/json", ...headers },
    body: isRaw ? body : JSON.stringify(body),
    duplex: "half",
    signal,
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  const isJson = bytes.length > 0 && response.headers.get("content-type")?.startsWith("application/json");
  const json = isJson ? JSON.parse(bytes.toString()) : undefined;
  checkResponse(method, new URL(url).pathname, response.status, json);
  return {
    status: response.status,
    headers: response.headers,
    bytes,
    body: json,
    data: json?.data,
    error: json?.error,
  };
}
