import { EventEmitter, once } from "node:events";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { checkFrame } from "./contract-checks.js";

const PATIENCE_MS = 20_000;

/** A Phoenix client at the level of raw frames. It checks each one that it gets against the contract. */
export class TestSocket {
  /** Every frame so far. */
  frames = [];
  /** Resolves to the close code. */
  closed;
  #unread = [];
  #arrivals = new EventEmitter().setMaxListeners(0);
  #refs = 0;
  #isClosed = false;

  constructor(
    readonly ws,
    audience,
  ) {
    const faults = [];
    ws.on("error", () => {});
    ws.on("message", (data) => {
      const frame = JSON.parse(data);
      try {
        checkFrame(frame, audience);
      } catch (fault) {
        faults.push(fault);
      }
      this.frames.push(frame);
      this.#unread.push(frame);
      this.#arrivals.emit("change");
    });
    this.closed = new Promise((resolve) => {
      ws.on("close", (code) => {
        this.#isClosed = true;
        this.#arrivals.emit("change");
        resolve(code);
      });
    });
    onTestFinished(() => {
      ws.terminate();
      if (faults.length > 0) throw faults[0];
    });
  }

  /** Rejects with `{status, error, headers}` if the upgrade is refused. `options` go to `ws`. */
  static open(url, audience, options = {}) {
    const ws = new WebSocket(url, options);
    const socket = new TestSocket(ws, audience);
    return new Promise((resolve, reject) => {
      ws.on("open", () => resolve(socket)).on("error", reject);
      ws.on("unexpected-response", async (_, response) =>
        reject({ status: response.statusCode, headers: response.headers, ...(await json(response)) }),
      );
    });
  }

  /** Takes the oldest unread frame that passes the test, waiting for one if need be. */
  async frame(matches, what = "a frame") {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const index = this.#unread.findIndex(matches);
      if (index >= 0) return this.#unread.splice(index, 1)[0];
      if (this.#isClosed || signal.aborted) {
        throw new Error(
          `Never got ${what}. Closed: ${this.#isClosed}. Unread: ${JSON.stringify(this.#unread).slice(0, 2000)}`,
        );
      }
      await once(this.#arrivals, "change", { signal }).catch(() => {});
    }
  }

  /** The payload of the next push of this event, passing over those that `where` refuses. */
  async next(event, where = (_payload) => true) {
    return (await this.frame((frame) => frame[3] === event && where(frame[4]), event))[4];
  }

  send(frame) {
    this.ws.send(JSON.stringify(frame));
  }

  /** Sends a frame and resolves to the payload of its reply. */
  async call(joinRef, topic, event) {
    const ref = `r${++this.#refs}`;
    this.send([joinRef, ref, topic, event, {}]);
    return (await this.frame((frame) => frame[1] === ref, `a reply to ${event}`))[4];
  }

  /** Resolves to `{status, response}`, whatever the status. */
  tryJoin(topic) {
    return this.call(`j${++this.#refs}`, topic, "phx_join");
  }

  async join(...topics) {
    for (const [index, reply] of (await Promise.all(topics.map((topic) => this.tryJoin(topic)))).entries()) {
      if (reply.status !== "ok") throw new Error(`Could not join ${topics[index]}: ${reply.response.reason}`);
    }
    return this;
  }

  /** Takes all that is unread after a round trip, as `{topic, event, payload}`. Shows what did not come. */
  async rest() {
    await this.call(null, "phoenix", "heartbeat");
    return this.#unread.splice(0).map(([, , topic, event, payload]) => ({ topic, event, payload }));
  }

  close() {
    this.ws.close();
    return this.closed;
  }
}
