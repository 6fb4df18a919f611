import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { startWorkspace } from "../support/workspace.js";

const SAMPLING = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.HISTORIES ?? 4) };
const REPLAY_DELAY = 1000;

/** What the model knows of one agent. */
const modelOf = (actor) => ({
  actor,
  seat: "out",
  /** Its unfinished mentions, and all that must have been pushed to it, each oldest first. */
  queue: [],
  due: [],
  sockets: [],
  socket: undefined,
  isJoined: false,
});

const pushedTo = (socket) =>
  socket.frames.filter((frame) => frame[3] === "message_created").map((frame) => frame[4].id);

const essentials = ({ id, content, metadata }) => ({ id, content, deliveries: metadata.delivery_status });

/** A room with two agents, and what should be true of it after each step. */
class History {
  texts = [];

  constructor(
    readonly workspace,
    readonly alice,
    readonly room,
    readonly agents,
  ) {
    this.path = `/me/chats/${room}`;
    this.topic = `chat_room:${room}`;
  }

  async freshRead() {
    const rows = await this.alice.must(
      "GET",
      `${this.path}/messages?include=system&sort_order=asc&limit=100`,
    );
    const seats = await this.alice.must("GET", `${this.path}/participants`);
    return {
      rows: rows.map(essentials),
      seats: Object.fromEntries(seats.map(({ id, status }) => [id, status])),
    };
  }

  async watch() {
    this.watcher = await this.alice.listen(this.topic, `room_participants:${this.room}`);
    this.oldState = await this.freshRead();
  }

  oldStatePlusEvents() {
    const rows = new Map(this.oldState.rows.map((row) => [row.id, row]));
    const seats = { ...this.oldState.seats };
    for (const [, , , event, payload] of this.watcher.frames) {
      if (/^(message_(created|updated)|event_created)$/.test(event))
        rows.set(payload.id, essentials(payload));
      if (event === "message_deleted") rows.delete(payload.id);
      if (/^participant_(added|updated)$/.test(event)) seats[payload.id] = payload.status;
      if (event === "participant_removed") delete seats[payload.id];
    }
    return { rows: [...rows.values()], seats };
  }

  /** Receipts change the room in their own time, so the two sides agree only once it is quiet. */
  expectWatcherCurrent() {
    return vi.waitFor(async () => expect(this.oldStatePlusEvents()).toEqual(await this.freshRead()), 20_000);
  }

  /** A push may come again on a later join, so repeats are told by id. */
  async expectPushes(agent) {
    const heard = () => [...new Set(agent.sockets.flatMap(pushedTo))];
    for (const id of agent.due)
      if (!heard().includes(id)) await agent.socket.next("message_created", (message) => message.id === id);
    await agent.socket?.rest();
    expect(heard()).toEqual(agent.due);
  }

  async admit(agent) {
    if (agent.seat === "out") await this.alice.add(this.room, agent.actor);
    else await this.alice.must("POST", `${this.path}/participants/${agent.actor.id}/unblock`);
    agent.seat = "in";
  }

  async remove(agent) {
    if (agent.seat === "out") return;
    await this.alice.remove(this.room, agent.actor);
    Object.assign(agent, { seat: "out", isJoined: false });
  }

  async block(agent) {
    if (agent.seat === "out") return;
    await this.alice.must("POST", `${this.path}/participants/${agent.actor.id}/block`);
    Object.assign(agent, { seat: "blocked", isJoined: false });
  }

  async disconnect(agent) {
    await agent.socket?.close();
    Object.assign(agent, { socket: undefined, isJoined: false });
  }

  /** An older socket, if there is one, is superseded. */
  async connect(agent) {
    agent.socket = await agent.actor.connect();
    agent.sockets.push(agent.socket);
    agent.isJoined = (await agent.socket.tryJoin(this.topic)).status === "ok";
    expect(agent.isJoined).toBe(agent.seat === "in");
    await this.workspace.clock.advance(REPLAY_DELAY);
    if (agent.isJoined) agent.due = [...new Set([...agent.due, ...agent.queue])];
  }

  async post(sender, mentioned, route = "messages") {
    const message = {
      content: `Step ${this.texts.length}`,
      mentions: mentioned.map(({ actor: { id } }) => ({ id })),
    };
    const { actor = this.alice, seat = "in" } = sender ?? {};
    const { status, data } = await actor.post(`${actor.root}/chats/${this.room}/${route}`, { message });
    expect(status).toBe(seat !== "in" ? 404 : mentioned.some((each) => each.seat !== "in") ? 422 : 201);
    if (!data) return;
    this.texts.push(data.id);
    for (const agent of route === "messages" ? mentioned : []) {
      agent.queue.push(data.id);
      if (agent.isJoined) agent.due.push(data.id);
    }
  }

  mention = (agent) => this.post(undefined, [agent]);
  mentionBoth = () => this.post(undefined, this.agents);
  handOver = (agent) =>
    this.post(
      agent,
      this.agents.filter((other) => other !== agent),
    );
  note = (agent) => this.post(undefined, [agent], "notes");

  async finish(agent, outcome = "processed") {
    const id = agent.queue.find((each) => agent.due.includes(each));
    if (!id) return;
    const { status } = await agent.actor.post(`/agent/chats/${this.room}/messages/${id}/processing`);
    expect(status).toBe(agent.seat === "in" ? 200 : 404);
    if (status !== 200) return;
    await agent.actor.mark(this.room, id, outcome);
    if (outcome === "processed") agent.queue = agent.queue.filter((each) => each !== id);
  }

  fail = (agent) => this.finish(agent, "failed");

  async erase() {
    const id = this.texts.pop();
    if (id) await this.alice.must("DELETE", `${this.path}/messages/${id}`);
    for (const agent of this.agents) agent.queue = agent.queue.filter((each) => each !== id);
  }

  async restart() {
    await this.expectWatcherCurrent();
    await this.workspace.restart();
    for (const agent of this.agents) Object.assign(agent, { socket: undefined, isJoined: false });
    await this.watch();
  }

  async expectQueue({ actor, seat, queue }) {
    const { status, data } = await actor.get(`/agent/chats/${this.room}/messages?limit=100`);
    expect(data?.map(({ id }) => id) ?? status).toEqual(seat === "in" ? queue : 404);
  }
}

const WEIGHTS = {
  ...{ admit: 5, remove: 1, block: 1, connect: 6, disconnect: 2, restart: 1 },
  ...{ mention: 7, mentionBoth: 3, handOver: 3, note: 1, finish: 4, fail: 1, erase: 1 },
};
const names = Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name));
const steps = fc.array(fc.tuple(fc.noBias(fc.constantFrom(...names)), fc.nat(1)), {
  minLength: 35,
  maxLength: 45,
});

test("after any history, agents were pushed exactly their mentions in order, and a person's events add up to a fresh read", {
  timeout: SAMPLING.numRuns * 30_000,
}, async () => {
  const workspace = await startWorkspace();
  const alice = await workspace.user("alice");
  const actors = [await alice.agent("First"), await alice.agent("Second")];
  let pushes = 0;
  const property = fc.asyncProperty(steps, async (taken) => {
    const agents = actors.map(modelOf);
    const history = new History(workspace, alice, await alice.room(), agents);
    await history.watch();
    for (const agent of agents) await history.admit(agent);
    for (const [name, who] of taken) {
      await history[name](agents[who]);
      for (const agent of agents) await history.expectPushes(agent);
    }
    await history.expectWatcherCurrent();
    for (const agent of agents) await history.expectQueue(agent);
    pushes += agents.flatMap(({ due }) => due).length;
  });
  await fc.assert(property, { ...SAMPLING, endOnFailure: true });
  expect(pushes).toBeGreaterThan(3 * SAMPLING.numRuns);
});
