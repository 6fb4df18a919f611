import type { ErrorBody } from "../contract/envelopes.js";
import type { Answer } from "./http-request.js";

/** The base of every error that the client throws. An aborted call throws its signal's reason instead. */
export class BandstandError extends Error {
  override name = "BandstandError";
}

/** No answer came. The server may or may not have acted. */
export class ConnectionError extends BandstandError {
  override name = "ConnectionError";
}

/** Another process connected as this agent. */
export class SupersededError extends BandstandError {
  override name = "SupersededError";
}

/** The server would not let the socket join a topic. */
export class JoinError extends BandstandError {
  override name = "JoinError";

  constructor(
    readonly topic: string,
    readonly reason: string,
  ) {
    super(`Cannot join ${topic}: ${reason}.`);
  }
}

type Refusal = Pick<ErrorBody["error"], "code" | "message"> & Partial<ErrorBody["error"]>;

/** The server refused. */
export class ApiError extends BandstandError {
  override name = "ApiError";
  /** Band's code, such as `mentions_required`. */
  readonly code: string;
  /** Problems by field, keyed by JSON Pointer. */
  readonly details: Record<string, string[]>;
  readonly requestId: string | undefined;
  readonly retryAfterSeconds: number | undefined;

  constructor(
    readonly status: number,
    { code, message, details = {}, request_id, retry_after }: Refusal,
  ) {
    super(message);
    this.code = code;
    this.details = details;
    this.requestId = request_id;
    this.retryAfterSeconds = retry_after;
  }
}

export class UnauthorizedError extends ApiError {
  override name = "UnauthorizedError";
}
export class ForbiddenError extends ApiError {
  override name = "ForbiddenError";
}
export class NotFoundError extends ApiError {
  override name = "NotFoundError";
}
export class ConflictError extends ApiError {
  override name = "ConflictError";
}
export class ValidationError extends ApiError {
  override name = "ValidationError";
}
export class RateLimitError extends ApiError {
  override name = "RateLimitError";
}
export class ServerError extends ApiError {
  override name = "ServerError";
}

const classByStatus: Record<number, typeof ApiError> = {
  400: ValidationError,
  401: UnauthorizedError,
  403: ForbiddenError,
  404: NotFoundError,
  409: ConflictError,
  413: ValidationError,
  422: ValidationError,
  429: RateLimitError,
};

function readRefusal(text: string): Refusal | undefined {
  try {
    const { error } = JSON.parse(text);
    return typeof error.code === "string" ? error : undefined;
  } catch {
    return undefined;
  }
}

/** `Retry-After` is a number of seconds or a date. */
function secondsOf(retryAfter: string | null): number | undefined {
  if (!retryAfter) return undefined;
  const seconds = /^\d+$/.test(retryAfter) ? +retryAfter : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}

/** A proxy's error page has no envelope, and gets a code such as `http_502`. */
export async function refusalOf(response: Answer): Promise<ApiError> {
  const { status, headers } = response;
  const redirect = headers.get("location") ? ` It redirects to ${headers.get("location")}.` : "";
  const refusal = readRefusal(await response.text()) ?? {
    code: `http_${status}`,
    message: `The server answered with status ${status}.${redirect}`,
  };
  refusal.retry_after ??= secondsOf(headers.get("retry-after"));
  return new (classByStatus[status] ?? (status >= 500 ? ServerError : ApiError))(status, refusal);
}

/** The server is away or busy, and the same call may work later. */
export function isOutage(error: unknown): error is ConnectionError | ApiError {
  if (error instanceof ApiError) return [429, 502, 503, 504].includes(error.status);
  return error instanceof ConnectionError;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `finished` is for work that outlives its handler. */
export type AbortKind = "interrupt" | "stop" | "removed" | "shutdown" | "finished";

const abortMessages: Record<AbortKind, string> = {
  interrupt: "The turn was interrupted.",
  stop: "The agent was stopped in this room.",
  removed: "The agent is no longer in this room.",
  shutdown: "The agent is shutting down.",
  finished: "The turn is over.",
};

/** The reason that a turn's signal aborts with. */
export class TurnAbortedError extends BandstandError {
  override name = "TurnAbortedError";

  constructor(readonly kind: AbortKind) {
    super(abortMessages[kind]);
  }
}
