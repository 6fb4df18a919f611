import { connect, type Socket } from "node:net";
import { HOST } from "../system/server-process.js";

const sharedBuffer = Buffer.allocUnsafe(256 * 1024);

/** Handles the one unit that begins at `start` and returns where it ends; undefined while it is incomplete. */
export type Parser = (bytes: Buffer, start: number, end: number) => number | undefined;

/**
 * Reads past Node's streams, into one buffer for all sockets. Stock HTTP and WebSocket clients cost about
 * as much per message as the servers under test, and would be what the benchmark measured.
 */
export function openTcp(port: number, parse: Parser): Socket {
  let leftover: Buffer | undefined;

  function consume(length: number): boolean {
    const bytes = leftover ? Buffer.concat([leftover, sharedBuffer.subarray(0, length)]) : sharedBuffer;
    const end = leftover ? bytes.length : length;
    let start = 0;
    while (start < end && !socket.destroyed) {
      const next = parse(bytes, start, end);
      if (next === undefined) break;
      start = next;
    }
    leftover = start < end ? Buffer.from(bytes.subarray(start, end)) : undefined;
    return true;
  }

  const socket = connect({
    host: HOST,
    port,
    noDelay: true,
    onread: { buffer: sharedBuffer, callback: consume },
  });
  return socket;
}

/** Resets the connection: tens of thousands of orderly closes would tie up every local port for a minute. */
export function abortTcp(socket: Socket): void {
  if (socket.readyState === "open") socket.resetAndDestroy();
  else socket.destroy();
}
