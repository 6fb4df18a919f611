import { Sender } from "ws";

// `ws` exports its framing, but its types leave it out.
declare module "ws" {
  const Sender: { frame(payload: Buffer, options: object): Buffer[] };
}

/** A frame's own text, then the bytes that it shares with the rest of its audience. */
export type OutgoingFrame = [own: string, shared: Buffer];

const WHOLE_TEXT = { fin: true, opcode: 1 };

function payloadOf([own, shared]: OutgoingFrame): Buffer {
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(own) + shared.length);
  bytes.set(shared, bytes.write(own));
  return bytes;
}

/** WebSocket text frames in one buffer. `WebSocket.send` would give the stream two pieces for each. */
export function toWire(frames: readonly OutgoingFrame[]): Buffer {
  const pieces: Buffer[] = [];
  for (const frame of frames) pieces.push(...Sender.frame(payloadOf(frame), WHOLE_TEXT));
  return Buffer.concat(pieces);
}
