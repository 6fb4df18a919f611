import { HttpConnection } from "../load/http-connection.js";
import { WebSocketConnection } from "../load/web-socket.js";
import type { Member } from "../peers/roster.js";
import type { Site } from "../system/server-process.js";
import type { Nodes } from "../targets/bandstand.js";

export const LANES = 64;

/** Runs `count` numbered steps, each lane one at a time. */
export async function inLanes<Lane>(
  lanes: Lane[],
  count: number,
  step: (lane: Lane, index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  await Promise.all(
    lanes.map(async (lane) => {
      while (next < count) await step(lane, next++);
    }),
  );
}

export const mentionBody = (content: string, mentioned: Member[]): string =>
  JSON.stringify({ message: { content, mentions: mentioned.map(({ id }) => ({ id })) } });

export const idIn = (reply: string): string => JSON.parse(reply).data.id;

export interface Listening {
  /** Resolves once this many new messages or events have come in all, and rejects if the socket ends first. */
  received(total: number): Promise<void>;
  close(): void;
}

/** A running server, and connections to it that close when the benchmark ends. */
export class Stage {
  constructor(
    readonly site: Site,
    readonly server: Nodes,
  ) {}

  http(member: Member): HttpConnection {
    const connection = new HttpConnection(this.server.httpPort, member.apiKey);
    this.site.teardown.add(() => connection.close());
    return connection;
  }

  lanes(member: Member): HttpConnection[] {
    return Array.from({ length: LANES }, () => this.http(member));
  }

  /** Resolves once every topic is joined. */
  listen(member: Member, topics: string[], onCreated?: (frame: string) => void): Promise<Listening> {
    let [joins, count] = [0, 0];
    let ending: Error | undefined;
    let waiting: { total: number; resolve(): void; reject(error: Error): void } | undefined;
    const received = (total: number): Promise<void> =>
      new Promise((resolve, reject) => {
        if (count >= total) resolve();
        else if (ending) reject(ending);
        else waiting = { total, resolve, reject };
      });

    return new Promise((resolve, reject) => {
      const close = (): void => socket.close("finished");
      const path = `/api/v1/socket/websocket?vsn=2.0.0&api_key=${member.apiKey}`;
      const socket = new WebSocketConnection(this.server.httpPort, path, {
        onOpen() {
          for (const topic of topics) socket.send(JSON.stringify(["1", "1", topic, "phx_join", {}]));
        },
        onFrame(frame) {
          const event = /^[^{]*"(\w+)",\{/.exec(frame)?.[1];
          if (event === "message_created" || event === "event_created") {
            onCreated?.(frame);
            if (++count === waiting?.total) waiting.resolve();
          } else if (event === "phx_reply" && !frame.includes('"phoenix"')) {
            if (!frame.includes('"status":"ok"')) socket.close(`a join was refused: ${frame}`);
            else if (++joins === topics.length) resolve({ received, close });
          }
        },
        onClose(reason) {
          clearInterval(heartbeat);
          ending = new Error(`${member.name} lost a socket: ${reason}`);
          waiting?.reject(ending);
          reject(ending);
        },
      });
      const heartbeat = setInterval(() => socket.send('[null,"0","phoenix","heartbeat",{}]'), 30_000);
      this.site.teardown.add(close);
    });
  }
}
