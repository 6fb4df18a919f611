import type { RawData, WebSocket } from "ws";
import { CloseCode } from "../contract/channel.js";
import type { Connection } from "./connection.js";
import { closeFrame, errorReply, type Frame, okReply, parseFrame } from "./frames.js";
import type { Hub } from "./hub.js";
import { join } from "./join.js";

/** Past this many unanswered frames the socket is not read, so a flood waits in the client's own buffers. */
const MAX_UNANSWERED = 128;
const LARGE_READ_BYTES = 4096;

/** Answers one client's frames by the rules of Phoenix Channels, in the order they came. */
export class Conversation {
  #answering: Promise<void> | undefined;
  #unanswered = 0;

  constructor(
    readonly hub: Hub,
    readonly connection: Connection,
    readonly socket: WebSocket,
  ) {
    connection.stream.on("data", ({ length }: Buffer) => length > LARGE_READ_BYTES && this.#giveWay());
  }

  /** Node reads a busy socket 32 times in a row, which can be 2 MiB of heartbeats or pings before anyone else's turn. */
  #giveWay(): void {
    this.socket.pause();
    setImmediate(() => this.#unanswered < MAX_UNANSWERED && this.socket.resume());
  }

  receive(data: RawData, isBinary: boolean): void {
    const { connection, socket } = this;
    if (connection.ended) return;
    const frame = isBinary ? undefined : parseFrame(data.toString());
    if (!frame) {
      connection.end(
        CloseCode.ProtocolFailure,
        "A frame must be JSON text: [join_ref, ref, topic, event, payload]",
      );
    } else if (frame.topic === "phoenix" && frame.event === "heartbeat") {
      connection.send(okReply(frame));
    } else {
      if (++this.#unanswered === MAX_UNANSWERED) socket.pause();
      this.#answering = this.#answerAfter(this.#answering, frame);
    }
  }

  async #answerAfter(earlier: Promise<void> | undefined, frame: Frame): Promise<void> {
    await earlier;
    if (this.#unanswered % MAX_UNANSWERED === 0) await new Promise(setImmediate);
    if (!this.connection.ended) await this.#answer(frame);
    if (--this.#unanswered > 0) return;
    this.#answering = undefined;
    if (this.socket.isPaused) this.socket.resume();
  }

  async #answer(frame: Frame): Promise<void> {
    const { hub, connection } = this;
    const joined = connection.subscriptions.get(frame.topic);
    const isStale = joined && frame.joinRef !== null && frame.joinRef !== joined.joinRef;
    if (frame.event !== "phx_join" && isStale) return;
    if (frame.event !== "phx_join" && frame.event !== "phx_leave") {
      return connection.send(errorReply(frame, joined ? "unsupported event" : "unmatched topic"));
    }
    if (frame.event === "phx_leave") connection.send(okReply(frame));
    if (joined) {
      hub.unsubscribe(joined);
      connection.send(closeFrame(joined.joinRef, joined.topic));
    }
    if (frame.event === "phx_join") await join(hub, connection, frame);
  }
}
