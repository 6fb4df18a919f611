import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { Actor } from "../support/actor.js";
import { request } from "../support/http.js";

const SENDERS_PER_ROOM = 2;
const PAUSE_MS = 25;

// These tests start many processes, each of which takes seconds on a loaded machine.
vi.setConfig({ testTimeout: 180_000 });

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 50 });

/** The same person or agent, talking to one node. */
export const via = (node, actor) => new Actor({ url: node.url }, actor);

/** Two rooms, each with senders, an agent and watchers that keep going through whatever befalls the nodes. */
export async function startTraffic(nodes, owner) {
  const traffic = new Traffic(nodes, owner);
  onTestFinished(() => traffic.abandon());
  for (const index of [0, 1]) {
    const agent = await owner.agent(`Worker ${index}`);
    traffic.rooms.push({ id: await owner.room(agent), agent, acknowledged: [], pushed: [], watched: [] });
  }
  await traffic.start();
  return traffic;
}

class Traffic {
  rooms = [];
  /** The codes with which sockets have been closed. */
  closeCodes = [];
  /** The status of every answer. */
  statuses = [];
  #sockets = new Set();
  #senders = [];
  #listeners = [];
  #faults = [];
  #isSending = true;
  #isListening = true;
  #turn = 0;
  #patience = new Map();

  constructor(
    readonly nodes,
    readonly owner,
  ) {}

  /** The agent of room N, and a watcher of each room, start on node N. */
  async start() {
    const guarded = (work) => work.catch((fault) => this.#faults.push(fault));
    for (const [index, room] of this.rooms.entries()) {
      this.#listeners.push(guarded(this.#work(room, index)));
      for (const first of [0, 1]) this.#listeners.push(guarded(this.#watch(room, first)));
    }
    await eventually(() => this.#sockets.size).toBe(this.#listeners.length);
    for (const room of this.rooms) {
      for (let sender = 0; sender < SENDERS_PER_ROOM; sender++) {
        this.#senders.push(guarded(this.#keepSending(room, sender)));
      }
    }
    await this.flows();
  }

  /** Resolves once every room has had a few more messages acknowledged. */
  async flows() {
    const targets = this.rooms.map(({ acknowledged }) => acknowledged.length + 6);
    const isThere = ({ acknowledged }, index) => acknowledged.length >= targets[index];
    await eventually(() => this.#faults[0] ?? this.rooms.every(isThere)).toBe(true);
  }

  /** Drops the requests to a node and sends it no more, as a load balancer would, until the result is called. */
  giveUpOn(node) {
    this.#patienceWith(node).abort();
    return () => this.#patience.delete(node);
  }

  /** Sends until a node acknowledges, under one idempotency key. Contents are `SENDER:NUMBER`. */
  async send(room, content) {
    const body = { message: { content, mentions: [{ id: room.agent.id }] } };
    const headers = { "idempotency-key": room.id + content };
    const reply = await this.#insist(this.owner, `/me/chats/${room.id}/messages`, body, headers);
    expect(reply.status, reply.error?.message).toBe(201);
    room.acknowledged.push({ id: reply.data.id, content });
    return reply.data.id;
  }

  /** Stops the senders, lets the agents finish, and checks the whole history. */
  async verify() {
    await this.flows();
    this.#isSending = false;
    await Promise.all(this.#senders);
    for (const room of this.rooms) {
      const isOpen = ({ metadata }) => metadata.delivery_status?.[room.agent.id]?.status !== "processed";
      await eventually(
        async () => this.#faults[0] ?? (await this.#history(room)).find(isOpen),
      ).toBeUndefined();
      const history = await this.#history(room);
      const ids = history.map(({ id }) => id);
      expect(ids.toSorted(), "stored once each").toEqual(room.acknowledged.map(({ id }) => id).toSorted());
      for (const sender of new Set(room.acknowledged.map(({ content }) => content.split(":")[0]))) {
        const isOwn = ({ content }) => content.includes(`${sender}:`);
        const sent = room.acknowledged.filter(isOwn).map(({ id }) => id);
        expect(
          history.filter(isOwn).map(({ id }) => id),
          "in the sender's order",
        ).toEqual(sent);
      }
      expect([...new Set(room.pushed)], "pushed to the agent in order").toEqual(ids);
      for (const seen of room.watched) {
        const start = ids.indexOf(seen[0]);
        expect(seen, "no gap on an open socket").toEqual(ids.slice(start, start + seen.length));
      }
    }
    await this.abandon();
    expect(this.#faults).toEqual([]);
  }

  async abandon() {
    this.#isSending = this.#isListening = false;
    for (const socket of this.#sockets) socket.ws.terminate();
    for (const patience of this.#patience.values()) patience.abort();
    await Promise.all([...this.#senders, ...this.#listeners]);
  }

  #node(turn) {
    return this.nodes[turn % this.nodes.length];
  }

  #patienceWith(node) {
    if (!this.#patience.has(node)) this.#patience.set(node, new AbortController());
    return this.#patience.get(node);
  }

  /** Tries the nodes in turn until one gives an answer other than "not now". Without a body, it is a GET. */
  async #insist(actor, path, body?, headers = {}) {
    for (let turn = this.#turn++; this.#isListening; turn++) {
      const reply = await request(`${this.#node(turn).url}/api/v1${path}`, {
        method: body ? "POST" : "GET",
        body,
        headers: { "x-api-key": actor.apiKey, ...headers },
        signal: AbortSignal.any([this.#patienceWith(this.#node(turn)).signal]),
      }).catch((error) => (error.name === "AssertionError" ? Promise.reject(error) : undefined));
      this.statuses.push(reply?.status);
      if (reply && reply.status !== 503) return reply;
      await delay(PAUSE_MS);
    }
    throw new Error("The test ended first.");
  }

  async #history(room) {
    const rows = [];
    for (let cursor = ""; cursor !== null; ) {
      const query = `message_type=text&sort_order=asc&limit=100&cursor=${cursor}`;
      const { body } = await this.#insist(this.owner, `/me/chats/${room.id}/messages?${query}`);
      rows.push(...body.data);
      cursor = body.metadata.has_more ? body.metadata.next_cursor : null;
    }
    return rows;
  }

  async #keepSending(room, sender) {
    for (let number = 0; this.#isSending; number++) {
      await this.send(room, `sender${sender}:${number}`);
      await delay(PAUSE_MS);
    }
  }

  /** Reconnects to the next node whenever its socket closes. `onOpen` returns that socket's message handler. */
  async #listen(actor, topic, firstNode, onOpen) {
    for (let turn = firstNode; this.#isListening; turn++) {
      const socket = await via(this.#node(turn), actor)
        .connect()
        .catch(() => delay(PAUSE_MS));
      if (!socket) continue;
      const onMessage = onOpen();
      socket.ws.on("message", (data) => {
        const [, , , event, payload] = JSON.parse(data);
        if (event === "message_created") onMessage(payload.id);
      });
      const isJoined = await socket.join(topic).catch(() => false);
      if (isJoined && this.#isListening) {
        this.#sockets.add(socket);
        this.closeCodes.push(await socket.closed);
        this.#sockets.delete(socket);
      }
      socket.ws.terminate();
    }
  }

  #watch(room, firstNode) {
    return this.#listen(this.owner, `chat_room:${room.id}`, firstNode, () => {
      const seen = [];
      room.watched.push(seen);
      return (id) => seen.push(id);
    });
  }

  /** The agent never polls, so it finishes only what is pushed to it. */
  #work(room, firstNode) {
    const process = async (id) => {
      const path = `/agent/chats/${room.id}/messages/${id}`;
      expect((await this.#insist(room.agent, `${path}/processing`, {})).status).toBe(200);
      // 422 says that an earlier try went through, though its answer was lost.
      const { status } = await this.#insist(room.agent, `${path}/processed`, {});
      expect([200, 422]).toContain(status);
    };
    return this.#listen(room.agent, `agent_inbox:${room.agent.id}`, firstNode, () => (id) => {
      room.pushed.push(id);
      process(id).catch((fault) => this.#isListening && this.#faults.push(fault));
    });
  }
}
