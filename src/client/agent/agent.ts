import type { AgentIdentity } from "../../contract/identity.js";
import type { Message } from "../../contract/messages.js";
import { Client, type ClientOptions } from "../client.js";
import { BandstandError, TurnAbortedError } from "../errors.js";
import type { SocketState } from "../socket.js";
import { notify } from "../topics.js";
import { RoomApi } from "./room-api.js";
import { type Crew, RoomWorker } from "./room-worker.js";
import { Slots } from "./slots.js";
import type { Handler } from "./types.js";

export interface AgentOptions extends ClientOptions {
  /** An agent's key. */
  apiKey: string;
  handler: Handler;
  /** How many rooms may have a turn at once, 100 by default. A turn that waits in `ask` does not count. */
  concurrency?: number;
  /** Hears of each failed turn, with its mention, and of each unexpected refusal. By default, the console does. */
  onError?(error: unknown, message?: Message): void;
  onState?(state: SocketState): void;
}

export interface Agent {
  me: AgentIdentity;
  client: Client;
  /** Resolves once the agent has ended for good: to the reason, or to nothing after `close()`. */
  closed: Promise<Error | undefined>;
  /** Aborts the turns under way, which run again at the next start, and disconnects. */
  close(): Promise<void>;
}

/**
 * Connects as an agent and calls `handler` for each mention. Resolves once it is listening.
 *
 * @example
 * await startAgent({ url, apiKey, handler: (turn) => `You said: ${turn.text}` });
 */
export async function startAgent(options: AgentOptions): Promise<Agent> {
  const { handler, concurrency = 100, onError, onState } = options;
  if (!options.apiKey) throw new BandstandError("An agent needs its apiKey.");
  if (typeof handler !== "function") throw new BandstandError("An agent needs a handler function.");
  if (!(concurrency >= 1)) throw new BandstandError("concurrency must be at least 1.");
  const client = new Client(options);
  const { data: me } = await client.request("GET /agent/me");
  const report: Crew["report"] = onError ?? ((error) => console.error(`@${me.handle}:`, error));
  const crew: Crew = {
    handler,
    slots: new Slots(concurrency),
    stopped: new Map(),
    report: (...news) => notify(report, ...news),
  };
  const workers = new Map<string, { worker: RoomWorker; ending: AbortController }>();

  function wake(message: Message): void {
    const roomId = message.chat_room_id;
    if (!workers.has(roomId)) {
      const ending = new AbortController();
      const room = new RoomApi(client, me, roomId, ending.signal);
      workers.set(roomId, { ending, worker: new RoomWorker(crew, room, () => workers.delete(roomId)) });
    }
    workers.get(roomId)?.worker.wake(message);
  }

  const socket = client.connect<"agents">();
  if (onState) socket.onState(onState);
  const subscriptions = [
    socket.subscribe("agent_control", me.id, {
      "agent.control"({ mode, room_id }) {
        if (mode === "play") return;
        for (const id of room_id ? [room_id] : workers.keys()) workers.get(id)?.worker.abort(mode);
      },
      onJoin(_, rejoined) {
        if (rejoined) for (const { worker } of workers.values()) void worker.checkMissedOrders();
      },
    }),
    socket.subscribe("agent_rooms", me.id, {
      room_removed: ({ id }) => workers.get(id)?.worker.abort("removed"),
    }),
    socket.subscribe("agent_inbox", me.id, { message_created: wake }),
  ];

  const closed = socket.closed.then(async (reason) => {
    const running = [...workers.values()];
    for (const { ending } of running) ending.abort(new TurnAbortedError("shutdown"));
    await Promise.all(running.map(({ worker }) => worker.done));
    if (reason) crew.report(reason);
    return reason;
  });
  async function close(): Promise<void> {
    await socket.close();
    await closed;
  }

  try {
    await Promise.all(subscriptions.map(({ joined }) => joined));
  } catch (error) {
    await close();
    throw error;
  }
  return { me, client, closed, close };
}
