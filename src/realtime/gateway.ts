import { once } from "node:events";
import type { Duplex } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type { WebSocket } from "ws";
import { CloseCode } from "../contract/channel.js";
import { type App, perApp } from "../core/app.js";
import { SECOND } from "../core/clock.js";
import { unavailable } from "../core/errors.js";
import { activityBoard } from "../core/executions/activity.js";
import type { Caller } from "../core/identity/caller.js";
import { claimConnection, type OnConflict, releaseConnection } from "../core/identity/presence.js";
import { Connection } from "./connection.js";
import { Conversation } from "./conversation.js";
import { Hub } from "./hub.js";
import { Receipts } from "./receipts.js";
import { recentPolls } from "./room-feed.js";

const GOODBYE_GRACE = 2 * SECOND;
const RELEASE_RETRY = SECOND;
/** Sockets that come this close together wait for a few more, and share a commit with them. */
const CROWD_MS = 50;
const GATHER_MS = 10;
const SWEEPS_PER_IDLE_PERIOD = 30;

/** The life of this node's sockets: admission, silence and shutdown. */
export class Gateway {
  readonly hub: Hub;
  /** Streams outlive their connections while a close handshake is under way. */
  readonly #streams = new Set<Duplex>();
  readonly #sweep: NodeJS.Timeout;
  #closing = false;
  #lastArrivalAt = Number.NEGATIVE_INFINITY;
  #gathering: Promise<void> | undefined;

  constructor(readonly app: App) {
    this.hub = new Hub(app);
    activityBoard(app);
    recentPolls(app);
    const idleMs = app.settings.socketIdleSeconds * SECOND;
    this.#sweep = setInterval(() => this.#endSilent(idleMs), idleMs / SWEEPS_PER_IDLE_PERIOD).unref();
  }

  /** Takes the caller's place in the registry, before the handshake is answered. */
  async admit(caller: Caller, stream: Duplex, onConflict: OnConflict): Promise<Connection> {
    await this.#gather();
    if (this.#closing || stream.destroyed) throw unavailable("The server is stopping.", "tracking_failed");
    if (caller.type === "Agent") {
      // An agent that closes and reconnects at once must not find its own old socket in the way.
      for (const older of this.hub.connections(caller.id))
        if (older.isLeaving) older.end(CloseCode.Restart, "");
    }
    const connection = new Connection(caller, stream, this.#forget);
    this.hub.add(connection);
    this.#streams.add(stream);
    stream.once("close", () => {
      this.#streams.delete(stream);
      connection.end(CloseCode.Restart, "");
    });
    if (caller.tokenExpiresAt !== undefined) {
      // Not final, so that a client which can get a fresh token comes back.
      const expire = (): void => connection.end(CloseCode.Restart, "The token expired");
      stream.once("close", this.app.clock.after(caller.tokenExpiresAt - this.app.clock.now(), expire));
    }
    await claimConnection(this.app, caller, connection.id, onConflict);
    return connection;
  }

  open(connection: Connection, socket: WebSocket): void {
    const conversation = new Conversation(this.hub, connection, socket);
    if (connection.caller.type === "Agent") connection.receipts = new Receipts(this.app, connection);
    socket.on("message", (data, isBinary) => {
      connection.lastHeardAt = performance.now();
      conversation.receive(data, isBinary);
    });
    socket.on("ping", () => {
      connection.lastHeardAt = performance.now();
      connection.endIfSlow();
    });
    socket.on("pong", (data) => {
      connection.lastHeardAt = performance.now();
      void connection.receipts?.pong(data.toString());
    });
    connection.attach(socket);
  }

  async close(): Promise<void> {
    this.#closing = true;
    clearInterval(this.#sweep);
    // Band's Python client takes 1000 and 1001 as final, and would not come back after the restart.
    for (const connection of this.hub.connections())
      connection.end(CloseCode.Restart, "The server is restarting");
    const closed = Promise.allSettled([...this.#streams].map((stream) => once(stream, "close")));
    await Promise.race([closed, delay(GOODBYE_GRACE, undefined, { ref: false })]);
    for (const stream of this.#streams) stream.destroy();
  }

  /** Node accepts one connection a turn, so each socket of a stampede would otherwise pay for a sync of its own. */
  #gather(): Promise<void> | undefined {
    const isCrowd = performance.now() - this.#lastArrivalAt < CROWD_MS;
    this.#lastArrivalAt = performance.now();
    if (isCrowd) {
      this.#gathering ??= delay(GATHER_MS).then(() => {
        this.#gathering = undefined;
      });
    }
    return this.#gathering;
  }

  readonly #forget = (connection: Connection): void => {
    this.hub.remove(connection);
    this.#release(connection.id);
  };

  #release(id: string): void {
    releaseConnection(this.app, id).catch(() => {
      // Until this succeeds, the actor shows as connected.
      if (!this.#closing) setTimeout(() => this.#closing || this.#release(id), RELEASE_RETRY).unref();
    });
  }

  #endSilent(idleMs: number): void {
    const cutoff = performance.now() - idleMs;
    for (const connection of this.hub.connections()) {
      if (connection.lastHeardAt < cutoff) connection.end(CloseCode.ProtocolFailure, "No heartbeat");
    }
  }
}

export const gatewayOf = perApp((app) => new Gateway(app));
