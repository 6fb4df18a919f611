import type { Server } from "node:http";
import type { Socket } from "node:net";
import { Server as TlsServer } from "node:tls";

const SWEEP_MS = 50;

/**
 * Node's `close` ends only the connections that are between requests at that instant. It would wait for one that
 * a browser or `fetch` opened ahead of need, and for one that is kept alive after its last answer.
 * Returns a function that starts ending those too.
 */
export function watchIdleConnections(server: Server): () => void {
  const connections = new Set<Socket>();
  server.on(server instanceof TlsServer ? "secureConnection" : "connection", (socket: Socket) => {
    connections.add(socket);
    socket.once("close", () => connections.delete(socket));
  });
  return () => {
    const sweeping = setInterval(() => {
      server.closeIdleConnections();
      for (const socket of connections) if (socket.bytesRead === 0) socket.destroy();
    }, SWEEP_MS).unref();
    server.once("close", () => clearInterval(sweeping));
  };
}
