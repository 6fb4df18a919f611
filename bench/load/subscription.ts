import { WebSocketConnection } from "./web-socket.js";

const JOIN_TIMEOUT_MS = 30_000;
const HEARTBEAT_MS = 30_000;

export interface Session {
  send(frame: string): void;
  joined(): void;
  refused(reason: string): void;
  messageCreated(frame: string): void;
}

/** How one member of one room talks to a target's socket. */
export interface Protocol {
  port: number;
  path: string;
  greeting?: string;
  heartbeat?: string;
  onFrame(frame: string, session: Session): void;
}

interface Listener {
  onMessage(frame: string): void;
  onClose(reason: string): void;
}

export interface Subscription {
  joined: Promise<void>;
  close(): void;
}

export function subscribe(protocol: Protocol, listener: Listener): Subscription {
  const { port, path, greeting, heartbeat } = protocol;
  let socket: WebSocketConnection;

  const joined = new Promise<void>((resolve, reject) => {
    const joinTimer = setTimeout(() => socket.close("no answer to the join"), JOIN_TIMEOUT_MS);
    const heartbeatTimer = heartbeat && setInterval(() => socket.send(heartbeat), HEARTBEAT_MS);
    const session: Session = {
      send: (frame) => socket.send(frame),
      joined() {
        clearTimeout(joinTimer);
        resolve();
      },
      refused: (reason) => socket.close(`refused: ${reason}`),
      messageCreated: listener.onMessage,
    };
    socket = new WebSocketConnection(port, path, {
      onOpen: () => greeting && socket.send(greeting),
      onFrame: (frame) => protocol.onFrame(frame, session),
      onClose(reason) {
        clearTimeout(joinTimer);
        clearInterval(heartbeatTimer);
        reject(new Error(`could not subscribe: ${reason}`));
        listener.onClose(reason);
      },
    });
  });

  return { joined, close: () => socket.close("finished") };
}
