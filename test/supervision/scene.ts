import { roomWithAgent } from "../support/workspace.js";

export { DAY, HOUR, MINUTE, SECOND } from "../../src/core/clock.js";

export const inboxOf = (person, query = "") => person.must("GET", `/me/inbox${query}`);

/** `alice` owns a room with her agents `bot` and `coder`. */
export async function team(settings = {}) {
  const scene = await roomWithAgent(settings);
  const { alice, room, clock } = scene;
  const coder = await alice.agent("Coder");
  await alice.add(room, coder);
  const status = () => alice.must("GET", `/me/chats/${room}/status`);
  return {
    ...scene,
    coder,
    status,
    statusOf: async ({ id }) => (await status()).agents.find(({ agent }) => agent.id === id),
    configure: (changes) => alice.must("PATCH", `/me/chats/${room}/settings`, { settings: changes }),
    async systemEvents() {
      const rows = await alice.must(
        "GET",
        `/me/chats/${room}/messages?include=system&sort_order=asc&limit=100`,
      );
      return rows.filter(({ message_type }) => message_type === "system");
    },
    /** Alice's inbox once this much time has passed. */
    async inboxAfter(ms) {
      await clock.advance(ms);
      return inboxOf(alice);
    },
  };
}

/** Sends each text to the next agent round the ring, and resolves to the replies. */
export async function passRound(room, agents, texts) {
  const replies = [];
  for (const [index, content] of texts.entries()) {
    const message = { content, mentions: [{ id: agents[(index + 1) % agents.length].id }] };
    replies.push(
      await agents[index % agents.length].must("POST", `/agent/chats/${room}/messages`, { message }),
    );
  }
  return replies;
}

export const thanks = (count) =>
  Array.from({ length: count }, (_, index) => (index % 2 ? "You're welcome!" : "Thanks!"));

export const isHeld = ({ warnings = [] }) => warnings.some(({ code }) => code === "wake_up_held");

/** Ids of what an agent's queue lists as unfinished. */
export async function queueOf(agent, room) {
  return (await agent.must("GET", `/agent/chats/${room}/messages?page_size=100`)).map(({ id }) => id);
}

export const ask = (agent, room, text, metadata = {}) =>
  agent.emit(room, "attention", text, { kind: "question", ...metadata });

/** Resolves once the server has recorded that a push reached its agent. `watcher` is a person's socket. */
export function reached(watcher, id) {
  return watcher.next("message_updated", (message) => message.id === id);
}

/** Fails a message, and asks for it until it is parked. */
export async function park(agent, room, id, clock) {
  await agent.mark(room, id, "processing", "failed");
  for (let offer = 1; offer <= 10; offer++) {
    if (offer > 1) await clock.advance(15 * 60_000);
    await agent.next(room);
  }
}
