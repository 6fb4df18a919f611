import { Connection } from "../../src/realtime/connection.js";
import { checkFrame } from "./contract-checks.js";

// A `TestSocket` checks what it gets. This covers every other client of a server in this process:
// the SDK, the runner, the `phoenix` package and browsers.

/** What the frames sent so far broke of the contract. */
export const frameFaults = [];

const { sendPieces } = Connection.prototype;
Connection.prototype.sendPieces = function (own, shared) {
  const frame = Buffer.concat([own, shared]).toString();
  try {
    checkFrame(JSON.parse(frame), this.caller.type === "Agent" ? "agents" : "users");
  } catch (fault) {
    frameFaults.push(fault);
  }
  sendPieces.call(this, own, shared);
};
