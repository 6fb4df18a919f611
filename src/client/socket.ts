import type { CloseCode } from "../contract/channel.js";
import type { ChannelName } from "../contract/channels/index.js";
import type { Audience, Listeners, Subscription } from "./channel-types.js";
import { ConnectionError, SupersededError, UnauthorizedError } from "./errors.js";
import { type AnyListeners, type Frame, notify, Topics } from "./topics.js";
import { backoffMs, onAbort, sleep } from "./waiting.js";
import { type Wire, wireOpener } from "./web-socket.js";

/** `closed` is final. */
export type SocketState = "connecting" | "open" | "reconnecting" | "closed";

export interface SocketTarget {
  url: string;
  apiKey: string | undefined;
  /** Throws if the credential is bad. A browser does not say why an upgrade was refused. */
  checkCredential(signal: AbortSignal): Promise<unknown>;
}

const HEARTBEAT_MS = 15_000;
const SUPERSEDED: (typeof CloseCode)["Superseded"] = 1001;

interface Ending {
  /** Whether the server ever sent a frame. */
  wasHeard: boolean;
  wasSuperseded: boolean;
}

/**
 * A socket that reconnects, and joins its topics again, until it is closed, superseded or its credential ends.
 *
 * @example
 * const socket = client.connect();
 * socket.subscribe("chat_room", roomId, { message_created: (message) => console.log(message.content) });
 */
export class Socket<For extends Audience = "users"> {
  /** Resolves once the socket has ended for good: to the reason, or to nothing after `close()`. */
  readonly closed: Promise<Error | undefined>;
  readonly #topics = new Topics();
  readonly #watchers = new Set<(state: SocketState) => void>();
  readonly #closing = new AbortController();
  #state: SocketState = "connecting";

  constructor(target: SocketTarget) {
    this.closed = this.#stayConnected(target).catch((error: Error) => {
      const reason = this.#closing.signal.aborted ? undefined : error;
      this.#topics.end(reason ?? new ConnectionError("The socket was closed."));
      this.#moveTo("closed");
      return reason;
    });
  }

  get state(): SocketState {
    return this.#state;
  }

  /** Returns a function that stops watching. */
  onState(watcher: (state: SocketState) => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Listens to `channel:id`, where the id is a room's or the caller's own. */
  subscribe<Name extends ChannelName>(
    channel: Name,
    id: string,
    listeners: Listeners<Name, For>,
  ): Subscription<Name> {
    return this.#topics.subscribe(`${channel}:${id}`, listeners as AnyListeners) as Subscription<Name>;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.closed;
  }

  #moveTo(state: SocketState): void {
    if (state === this.#state) return;
    this.#state = state;
    for (const watcher of this.#watchers) notify(watcher, state);
  }

  async #stayConnected({ url, apiKey, checkCredential }: SocketTarget): Promise<never> {
    const { signal } = this.#closing;
    const openWire = await wireOpener(url, apiKey);
    for (let failures = 0; ; failures++) {
      signal.throwIfAborted();
      const { wasHeard, wasSuperseded } = await this.#converse(openWire());
      signal.throwIfAborted();
      if (wasSuperseded) throw new SupersededError("Another process connected as this agent, and took over.");
      this.#moveTo("reconnecting");
      if (wasHeard) failures = 0;
      await checkCredential(signal).catch((error) => {
        if (error instanceof UnauthorizedError) throw error;
      });
      await sleep(backoffMs(failures), signal);
    }
  }

  /** Resolves when this connection is over. */
  #converse(wire: Wire): Promise<Ending> {
    return new Promise((resolve) => {
      const send = (frame: Frame): void => wire.send(JSON.stringify(frame));
      let wasHeard = false;
      // Also set during the handshake, which so gets one period to finish.
      let isAwaitingAnswer = true;
      const beat = (): void => {
        isAwaitingAnswer = true;
        send([null, "0", "phoenix", "heartbeat", {}]);
      };
      const end = (wasSuperseded = false): void => {
        clearInterval(heartbeat);
        stopListening();
        wire.onopen = wire.onmessage = wire.onclose = null;
        wire.close(1000);
        wire.terminate?.();
        this.#topics.disconnected();
        resolve({ wasHeard, wasSuperseded });
      };
      const heartbeat = setInterval(() => (isAwaitingAnswer ? end() : beat()), HEARTBEAT_MS);
      const stopListening = onAbort(this.#closing.signal, () => end());

      wire.onopen = () => {
        isAwaitingAnswer = false;
        this.#topics.connected(send);
        this.#moveTo("open");
      };
      wire.onmessage = ({ data }) => {
        wasHeard = true;
        isAwaitingAnswer = false;
        this.#topics.receive(JSON.parse(data));
      };
      // A proxy that goes away sends the same code, without the reason.
      wire.onclose = ({ code, reason }) => end(code === SUPERSEDED && reason.startsWith("Superseded"));
      // A close always follows.
      wire.onerror = () => {};
    });
  }
}
