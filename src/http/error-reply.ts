import { randomBytes } from "node:crypto";
import type { ErrorBody } from "../contract/envelopes.js";
import type { App } from "../core/app.js";
import { ApiError, unavailable } from "../core/errors.js";
import { StoreUnavailableError } from "../store/engine.js";

const processPrefix = randomBytes(6).toString("hex");
let requestCount = 0;

export const newRequestId = (): string => `${processPrefix}-${(++requestCount).toString(36)}`;

/** Turns whatever a request threw into what its caller may see, and logs the faults that are ours. */
export function asApiError(app: App, error: unknown, requestId: string): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof StoreUnavailableError) {
    app.log.warn({ request_id: requestId, cause: error.message }, "The store is unavailable");
    return unavailable("The store is unavailable. Try again shortly, with the same Idempotency-Key.");
  }
  const {
    statusCode = 500,
    code,
    message,
  } = error as { statusCode?: number; code?: string; message: string };
  // Fastify's messages for these quote the URL, whose query may hold a key.
  if (code === "FST_ERR_BAD_URL") return new ApiError(400, "bad_request", "The URL has a malformed escape.");
  if (code === "FST_ERR_MAX_PARAM_LENGTH")
    return new ApiError(414, "bad_request", "An id in the path is too long.");
  if (statusCode < 500) return new ApiError(statusCode, "bad_request", message);
  app.log.error({ err: error, request_id: requestId }, "A request failed");
  return new ApiError(
    500,
    "internal_error",
    "The server failed. Its log has the cause, under this request id.",
  );
}

export function errorBody(
  { code, message, details, retryAfterSeconds }: ApiError,
  requestId: string,
): ErrorBody {
  return { error: { code, message, request_id: requestId, details, retry_after: retryAfterSeconds } };
}

export function errorHeaders({ retryAfterSeconds }: ApiError): Record<string, string> {
  const retry = retryAfterSeconds !== undefined && { "Retry-After": String(retryAfterSeconds) };
  return { "Content-Type": "application/json; charset=utf-8", ...retry };
}
