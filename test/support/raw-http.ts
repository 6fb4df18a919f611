import { connect } from "node:net";
import { onTestFinished } from "vitest";

/** The head of a request. `line` is like `GET /me/chats`, under `/api/v1`. */
export function head(line, headers = {}) {
  const fields = Object.entries({ host: "localhost", ...headers }).map((pair) => `${pair.join(": ")}\r\n`);
  return `${line.replace(" ", " /api/v1")} HTTP/1.1\r\n${fields.join("")}\r\n`;
}

/** Sends these bytes and no more, and reads only the first piece of the answer. */
export function stalledClient(url, ...pieces) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
  onTestFinished(() => void socket.destroy());
  for (const piece of pieces) socket.write(piece);
  const answer = new Promise((resolve) =>
    socket.once("data", (bytes) => {
      socket.pause();
      resolve({ status: Number(bytes.toString("latin1", 9, 12)), text: bytes.toString() });
    }),
  );
  return { socket, answer };
}
