import { Readable, Transform } from "node:stream";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { limits } from "../contract/limits.js";
import { type App, perApp } from "../core/app.js";
import { SECOND } from "../core/clock.js";
import { type ApiError, rateLimited, unavailable } from "../core/errors.js";

/** Anything smaller is not counted, so that a caller at its limit can still send and mark. */
const SMALL_BYTES = 16 * 1024;
/** About what a streamed file keeps in memory at a time, whatever its size. */
const STREAM_BYTES = 1024 * 1024;

/** Memory that is counted against a caller until all who need it have let go. */
export interface Hold {
  retain(): void;
  release(): void;
}

declare module "fastify" {
  interface FastifyRequest {
    bodyHold: Hold | undefined;
  }
}

/** Counts the memory of large bodies and replies, which a rate cannot bound: a stalled client keeps them for long. */
class HeldBytes {
  readonly #byCaller = new Map<string, number>();
  #total = 0;

  /** A caller that holds nothing is never refused, so others cannot lock it out. */
  refusalOf(callerId: string): ApiError | undefined {
    const held = this.#byCaller.get(callerId) ?? 0;
    if (held >= limits.held_bytes_per_caller) {
      const limit = `the limit of ${limits.held_bytes_per_caller} bytes`;
      return rateLimited(`Your unfinished requests and unread replies have reached ${limit}.`, 1);
    }
    if (held === 0 || this.#total < limits.held_bytes) return undefined;
    return unavailable(`The server is at its limit of ${limits.held_bytes} bytes under way.`, "overloaded");
  }

  /** Lasts at least until the reply has left or the client has gone. */
  hold(callerId: string, bytes: number, reply: FastifyReply): Hold {
    let users = 1;
    const hold = {
      retain: (): void => void (users++ === 0 && this.#add(callerId, bytes)),
      release: (): void => void (--users === 0 && this.#add(callerId, -bytes)),
    };
    this.#add(callerId, bytes);
    whenOver(reply, hold.release);
    return hold;
  }

  #add(callerId: string, bytes: number): void {
    const held = (this.#byCaller.get(callerId) ?? 0) + bytes;
    if (held === 0) this.#byCaller.delete(callerId);
    else this.#byCaller.set(callerId, held);
    this.#total += bytes;
  }
}

const heldBytesOf = perApp(() => new HeldBytes());

/** A pipelined reply that still waits for its turn hears nothing of its socket's end. */
function whenOver({ raw, request }: FastifyReply, listener: () => void): void {
  const { socket } = request.raw;
  let isOver = false;
  function over(): void {
    // The socket's `close` causes the reply's, and still calls a listener that was removed meanwhile.
    if (isOver) return;
    isOver = true;
    raw.off("close", over);
    socket.off("close", over);
    listener();
  }
  raw.on("close", over);
  socket.setMaxListeners(0).on("close", over);
  if (socket.destroyed) over();
}

/** Passes a body of unknown length through, and calls `onLarge` once it is no longer small. */
function metered(body: Readable, onLarge: () => ApiError | undefined): Readable {
  let bytes = 0;
  const meter = new Transform({
    transform(piece: Buffer, _, done) {
      const wasSmall = bytes <= SMALL_BYTES;
      bytes += piece.length;
      done(wasSmall && bytes > SMALL_BYTES ? onLarge() : undefined, piece);
    },
  });
  // Fastify stops listening once it has refused a body.
  return body.pipe(meter.on("error", () => body.resume()));
}

function sizeOfReply(payload: unknown, reply: FastifyReply): number {
  if (typeof payload === "string" || Buffer.isBuffer(payload)) return payload.length;
  if (!(payload instanceof Readable)) return 0;
  return Math.min(Number(reply.getHeader("content-length") ?? Infinity), STREAM_BYTES);
}

/** Refuses a large body before it is read, and a large read's reply, while their caller holds too much. */
export function limitHeldBytes(scope: FastifyInstance, app: App, bodies: "buffered" | "streamed"): void {
  const held = heldBytesOf(app);
  const mostOfBody = bodies === "streamed" ? STREAM_BYTES : limits.request_body_bytes;

  function holdBody(request: FastifyRequest, reply: FastifyReply, bytes: number): ApiError | undefined {
    if (!request.caller || bytes <= SMALL_BYTES) return undefined;
    const refusal = held.refusalOf(request.caller.id);
    if (!refusal) request.bodyHold = held.hold(request.caller.id, Math.min(bytes, mostOfBody), reply);
    return refusal;
  }

  scope.decorateRequest("bodyHold", undefined);
  scope.addHook("preParsing", (request, reply, body, done) => {
    const { "content-length": length = 0, "transfer-encoding": isChunked } = request.headers;
    if (isChunked && bodies === "buffered") {
      done(
        null,
        metered(body, () => holdBody(request, reply, Infinity)),
      );
    } else done(holdBody(request, reply, isChunked ? Infinity : Number(length)) as never, body);
  });
  scope.addHook("onSend", ({ caller, method }, reply, payload, done) => {
    const bytes = sizeOfReply(payload, reply);
    if (!caller || bytes <= SMALL_BYTES) return done(null, payload);
    // A write has happened by now, so its caller must hear of it.
    const refusal = method === "GET" && reply.statusCode < 400 && held.refusalOf(caller.id);
    if (refusal) return done(refusal as never);
    held.hold(caller.id, bytes, reply);
    // Node would wait for ever for a client that reads nothing. A stream holds little, and may be paused.
    if (!(payload instanceof Readable)) reply.raw.setTimeout(app.settings.socketIdleSeconds * SECOND);
    done(null, payload);
  });
}
