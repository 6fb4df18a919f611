import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { HOST } from "../system/server-process.js";
import { abortTcp, openTcp } from "./tcp.js";

const Opcode = { Text: 1, Close: 8, Ping: 9, Pong: 10 } as const;
const FINAL_BIT = 0x80;
const MASK_BIT = 0x80;

interface Handlers {
  onOpen(): void;
  /** One data frame, a character per byte. Fragments are not joined: only NATS, a byte stream, has any. */
  onFrame(payload: string): void;
  onClose(reason: string): void;
}

/** As much of a WebSocket client as the load needs. */
export class WebSocketConnection {
  private readonly socket: Socket;
  private readonly handlers: Handlers;
  private upgraded = false;
  private closeReason = "the connection closed";

  constructor(port: number, path: string, handlers: Handlers) {
    this.handlers = handlers;
    this.socket = openTcp(port, (bytes, start, end) =>
      this.upgraded ? this.parseFrame(bytes, start, end) : this.parseUpgrade(bytes, start, end),
    );
    this.socket.on("error", (error) => this.close(error.message));
    this.socket.on("close", () => handlers.onClose(this.closeReason));
    this.socket.write(
      `GET ${path} HTTP/1.1\r\nHost: ${HOST}:${port}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n` +
        `Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${randomBytes(16).toString("base64")}\r\n\r\n`,
    );
  }

  send(payload: string, opcode: number = Opcode.Text): void {
    const { length } = payload;
    const size = length < 126 ? [MASK_BIT | length] : [MASK_BIT | 126, length >> 8, length & 0xff];
    // A mask of zeros leaves the payload as it is.
    this.socket.write(String.fromCharCode(FINAL_BIT | opcode, ...size, 0, 0, 0, 0) + payload, "latin1");
  }

  close(reason: string): void {
    this.closeReason = reason;
    abortTcp(this.socket);
  }

  private parseUpgrade(bytes: Buffer, start: number, end: number): number | undefined {
    const text = bytes.toString("latin1", start, end);
    const headEnd = text.indexOf("\r\n\r\n");
    if (headEnd === -1) return undefined;
    this.upgraded = text.startsWith("HTTP/1.1 101");
    if (this.upgraded) this.handlers.onOpen();
    else this.close(`upgrade refused: ${text.slice(9, 12)} ${text.slice(headEnd + 4)}`);
    return start + headEnd + 4;
  }

  private parseFrame(bytes: Buffer, start: number, end: number): number | undefined {
    if (end - start < 2) return undefined;
    const shortLength = bytes.readUInt8(start + 1);
    const payloadStart = start + (shortLength < 126 ? 2 : shortLength === 126 ? 4 : 10);
    if (end < payloadStart) return undefined;
    let length = shortLength;
    if (shortLength === 126) length = bytes.readUInt16BE(start + 2);
    if (shortLength === 127) length = bytes.readUIntBE(start + 4, 6);
    const payloadEnd = payloadStart + length;
    if (end < payloadEnd) return undefined;

    const opcode = bytes.readUInt8(start) & 0x0f;
    const payload = bytes.toString("latin1", payloadStart, payloadEnd);
    if (opcode < Opcode.Close) this.handlers.onFrame(payload);
    else if (opcode === Opcode.Ping) this.send(payload, Opcode.Pong);
    else if (opcode === Opcode.Close) {
      this.close(`closed by the server with ${length < 2 ? "no code" : bytes.readUInt16BE(payloadStart)}`);
    }
    return payloadEnd;
  }
}
