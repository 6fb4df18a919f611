import { PassThrough } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { ApiError, unavailable } from "../core/errors.js";

export interface StreamedBody {
  content: AsyncIterable<Buffer>;
  /** The size that the client announced, or 0. */
  bytes: number;
}

/** Reads through a pipe, because giving up on the request itself would close the socket before the refusal. */
async function* read(
  request: FastifyRequest,
  reply: FastifyReply,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  try {
    yield* request.raw.pipe(new PassThrough({ signal }));
  } catch {
    reply.header("connection", "close");
    throw unavailable("The upload was cut short. Send it again.");
  } finally {
    request.raw.unpipe().resume();
  }
}

/** The body of a route that takes a file. */
export function streamedBody(
  request: FastifyRequest,
  reply: FastifyReply,
  signal: AbortSignal,
): StreamedBody {
  const { headers } = request;
  // Either would be taken with its wrapping, as a file that nobody can open.
  const isForm = /^multipart\/form-data/i.test(headers["content-type"] ?? "");
  if (isForm || (headers["content-encoding"] ?? "identity") !== "identity") {
    const problem = "Send the file's own bytes as the body, with no form or Content-Encoding around them.";
    throw new ApiError(415, "unsupported_media_type", problem);
  }
  return { content: read(request, reply, signal), bytes: Number(headers["content-length"] ?? 0) };
}
