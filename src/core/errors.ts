export type ErrorDetails = Record<string, string[]>;

/** A refusal that the caller caused, or can act on. Every transport shows it as Band's error envelope. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details?: ErrorDetails,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

export const badRequest = (message: string): ApiError => new ApiError(400, "bad_request", message);

export const unauthorized = (message = "The credential is unknown, expired or revoked."): ApiError =>
  new ApiError(401, "unauthorized", message);

export const forbidden = (message: string, code = "forbidden"): ApiError => new ApiError(403, code, message);

export const notFound = (thing: string): ApiError => new ApiError(404, "not_found", `${thing} not found.`);

export const conflict = (message: string, code = "conflict"): ApiError => new ApiError(409, code, message);

/** `pointer` is a JSON Pointer to the field, and `problem` completes a sentence that starts with its name. */
export function invalid(pointer: string, problem: string): ApiError {
  return new ApiError(422, "validation_error", `${pointer.slice(1)} ${problem}`, { [pointer]: [problem] });
}

export const rateLimited = (message: string, retryAfterSeconds: number, code = "rate_limited"): ApiError =>
  new ApiError(429, code, message, undefined, retryAfterSeconds);

export const unavailable = (message: string, code = "service_unavailable"): ApiError =>
  new ApiError(503, code, message, undefined, 1);
