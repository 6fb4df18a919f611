import type { Duplex } from "node:stream";
import { WebSocket } from "ws";
import { CloseCode } from "../contract/channel.js";
import { limits } from "../contract/limits.js";
import type { Caller } from "../core/identity/caller.js";
import { newId } from "../core/ids.js";
import type { Receipts } from "./receipts.js";
import type { Subscription } from "./subscription.js";
import { LAGGING_BYTES, noteLag, unreadBy } from "./unread-bytes.js";
import { frameHeader } from "./wire.js";

const NOTHING_SHARED = Buffer.alloc(0);

/** One client's socket. It exists from before the handshake, so that no event about it can be missed. */
export class Connection {
  static readonly #withQueuedFrames = new Set<Connection>();

  readonly id = newId();
  readonly subscriptions = new Map<string, Subscription>();
  /** For agents only. */
  receipts: Receipts | undefined;
  lastHeardAt = performance.now();
  #socket: WebSocket | undefined;
  #queued: Uint8Array[] | undefined;
  #queuedLength = 0;
  #ending: { code: CloseCode; reason: string } | undefined;

  constructor(
    readonly caller: Caller,
    readonly stream: Duplex,
    readonly onEnd: (connection: Connection) => void,
  ) {}

  get ended(): boolean {
    return this.#ending !== undefined;
  }

  /** The client has said goodbye, though the stream has not closed yet. */
  get isLeaving(): boolean {
    return this.#socket !== undefined && this.#socket.readyState !== WebSocket.OPEN;
  }

  attach(socket: WebSocket): void {
    this.#socket = socket;
    if (this.#ending) socket.close(this.#ending.code, this.#ending.reason);
  }

  send(frame: string): void {
    this.sendPieces(Buffer.from(frame), NOTHING_SHARED);
  }

  /**
   * A tick's frames to one socket leave as one write. They are joined only then, so that the first of a
   * large audience need not wait for the last one's frame.
   */
  sendPieces(own: Uint8Array, shared: Buffer): void {
    if (this.#ending || !this.#socket) return;
    const waiting = Connection.#withQueuedFrames;
    if (waiting.size === 0) process.nextTick(Connection.#flushAll);
    waiting.add(this);
    this.#queued ??= [];
    const length = own.length + shared.length;
    this.#queued.push(frameHeader(length), own, shared);
    this.#queuedLength += length;
    if (this.#queuedLength > LAGGING_BYTES) this.#flush();
  }

  /** Follows all that was sent before it, in the same write. */
  ping(data: string): void {
    if (this.#ending) return;
    this.stream.cork();
    this.#write();
    this.#socket?.ping(data);
    this.stream.uncork();
    this.endIfSlow();
  }

  static #flushAll(): void {
    for (const connection of Connection.#withQueuedFrames) if (connection.#queued) connection.#flush();
    Connection.#withQueuedFrames.clear();
  }

  #flush(): void {
    this.#write();
    if (!this.#ending) this.endIfSlow();
  }

  /** With compression off, `ws` holds no frame back, so writing past it keeps the order. */
  #write(): void {
    if (this.#queued && this.#socket?.readyState === WebSocket.OPEN)
      this.stream.write(Buffer.concat(this.#queued));
    this.#queued = undefined;
    this.#queuedLength = 0;
  }

  endIfSlow(): void {
    const { stream } = this;
    if (stream.writableLength <= LAGGING_BYTES) return;
    noteLag(this.caller.id, stream);
    const holdsTooMuch = unreadBy(this.caller.id) > limits.held_bytes_per_caller;
    if (!holdsTooMuch && stream.writableLength <= limits.socket_unsent_bytes) return;
    if (holdsTooMuch) {
      // A close frame would wait behind the unsent bytes, and `ws` would keep them for another 30 s.
      this.end(CloseCode.Overloaded, "");
      stream.destroy();
    } else {
      this.end(CloseCode.Overloaded, `Over the limit of ${limits.socket_unsent_bytes} unsent bytes`);
    }
  }

  /** Resolves once the client has read enough for a backlog to go on, or has gone. */
  async drained(): Promise<void> {
    const { stream } = this;
    if (!stream.writableNeedDrain) return;
    await new Promise<void>((resolve) => {
      function done(): void {
        stream.off("drain", done).off("close", done);
        resolve();
      }
      stream.setMaxListeners(0).on("drain", done).on("close", done);
    });
  }

  /** Nothing is sent or heard afterwards, however long the client takes to close its side. */
  end(code: CloseCode, reason: string): void {
    if (this.#ending) return;
    this.#ending = { code, reason };
    if (this.#queued) this.#flush();
    this.#socket?.close(code, reason);
    this.onEnd(this);
  }
}
