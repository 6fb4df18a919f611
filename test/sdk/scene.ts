import { expect, onTestFinished } from "vitest";
import { readableText, startAgent } from "../../src/client/index.js";
import { roomWithAgent } from "../support/workspace.js";

/** Starts an SDK agent that ends with the test. What it reports is kept in `errors`. */
export async function runAgent(actor, handler, options = {}) {
  const errors = [];
  const onError = (error) => errors.push(error);
  const agent = await startAgent({
    url: actor.server.url,
    apiKey: actor.apiKey,
    handler,
    onError,
    ...options,
  });
  onTestFinished(() => agent.close());
  return Object.assign(agent, { errors });
}

/** A person's view of one room. */
export async function watchRoom(person, room) {
  const socket = await person.listen(`chat_room:${room}`);
  const withText = (row) => ({ ...row, text: readableText(row) });
  return {
    room,
    /** The next attention event that asks something. */
    question: () =>
      socket.next("event_created", (row) => row.message_type === "attention" && !row.metadata.resolves),
    /** The next text from this sender. */
    said: async (sender) =>
      withText(await socket.next("message_created", (row) => row.sender_id === sender.id)),
    event: (type) => socket.next("event_created", (row) => row.message_type === type),
    /** Resolves to the delivery, once the message next has this status for the agent. */
    async reached(id, agent, status) {
      const deliveryOf = (row) => row.metadata.delivery_status?.[agent.id];
      const hasStatus = (row) => row.id === id && deliveryOf(row)?.status === status;
      return deliveryOf(await socket.next("message_updated", hasStatus));
    },
    /** All that this sender has posted, oldest first. */
    async rowsFrom(sender) {
      const rows = await person.must("GET", `/me/chats/${room}/messages?sort_order=asc&limit=100`);
      return rows.filter((row) => row.sender_id === sender.id).map(withText);
    },
  };
}

export async function watchedRoom(settings = {}) {
  const scene = await roomWithAgent(settings);
  return { ...scene, seen: await watchRoom(scene.alice, scene.room) };
}

/** A promise with its `open` function. */
export function gate() {
  let open = (_value?) => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

export const aborted = (signal) =>
  new Promise((resolve) => {
    if (signal.aborted) resolve(signal.reason);
    signal.addEventListener("abort", () => resolve(signal.reason));
  });
