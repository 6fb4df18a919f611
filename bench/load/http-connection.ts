import type { Socket } from "node:net";
import { HOST } from "../system/server-process.js";
import { abortTcp, openTcp } from "./tcp.js";

interface Pending {
  path: string;
  resolve(body: string): void;
  reject(error: Error): void;
}

/** A keep-alive connection that carries one JSON POST at a time, as one caller. */
export class HttpConnection {
  private readonly socket: Socket;
  private readonly headers: string;
  private pending: Pending | undefined;

  constructor(port: number, apiKey: string) {
    this.headers = `host: ${HOST}:${port}\r\nx-api-key: ${apiKey}\r\n`;
    this.socket = openTcp(port, (bytes, start, end) => this.parseResponse(bytes, start, end));
    this.socket.on("error", (error) => this.fail(error.message));
    this.socket.on("close", () => this.fail("the connection closed"));
  }

  /** Resolves with the body of a 200 or 201. Both bodies are Latin-1, so characters count as bytes. */
  post(path: string, json = ""): Promise<string> {
    return new Promise((resolve, reject) => {
      this.pending = { path, resolve, reject };
      if (this.socket.destroyed) return this.fail("the connection closed");
      const type = json === "" ? "" : "content-type: application/json\r\n";
      const head = `POST ${path} HTTP/1.1\r\n${this.headers}${type}content-length: ${json.length}\r\n\r\n`;
      this.socket.write(head + json, "latin1");
    });
  }

  close(): void {
    abortTcp(this.socket);
  }

  private parseResponse(bytes: Buffer, start: number, end: number): number | undefined {
    const text = bytes.toString("latin1", start, end);
    const headEnd = text.indexOf("\r\n\r\n");
    if (headEnd === -1) return undefined;
    const bodyStart = headEnd + 4;
    const bodyEnd = bodyStart + Number(/\r\ncontent-length: *(\d+)/i.exec(text)?.[1]);
    if (text.length < bodyEnd) return undefined;
    if (Number.isNaN(bodyEnd)) {
      this.fail(`no content-length in ${text.slice(0, headEnd)}`);
      return end;
    }

    const status = text.slice(9, 12);
    const body = text.slice(bodyStart, bodyEnd);
    if (status === "200" || status === "201") this.pending?.resolve(body);
    else this.fail(`${status} ${body}`);
    this.pending = undefined;
    return start + bodyEnd;
  }

  private fail(reason: string): void {
    this.pending?.reject(new Error(`POST ${this.pending.path}: ${reason}`));
  }
}
