import { Sender } from "ws";

// `ws` exports its framing, but its types leave it out. Of a payload that it need not mask, it reads the length alone.
declare module "ws" {
  const Sender: { frame(payload: { length: number }, options: object): [header: Buffer, payload: unknown] };
}

const WHOLE_TEXT = { fin: true, opcode: 1 };

/** What goes before the payload of a WebSocket text frame. `WebSocket.send` takes a payload only in one piece. */
export function frameHeader(length: number): Buffer {
  return Sender.frame({ length }, WHOLE_TEXT)[0];
}
