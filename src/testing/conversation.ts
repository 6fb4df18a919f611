import { type Client, type HistoryRow, type OutgoingFile, readableText } from "../client/index.js";
import { limits } from "../contract/limits.js";
import type { DeliveryStatus } from "../contract/messages.js";
import { Doorbell } from "../core/doorbell.js";

export interface TestActor {
  id: string;
  handle: string;
  apiKey: string;
  /** Calls any route as this person or agent. */
  client: Client;
}

/** A message or event, with its mentions as `@handle` in `text`. */
export type Row = HistoryRow & { text: string };

export interface SendOptions {
  /** Whom it mentions. With nobody, it is a note. */
  to?: readonly TestActor[];
  files?: readonly OutgoingFile[];
  /** The id of the agent's question that it answers. */
  resolves?: string;
}

export interface WaitOptions {
  /** 10 seconds by default. */
  timeoutMs?: number;
}

/** How an agent's first finished attempt at a mention went, and what it posted since the mention. */
export interface Outcome {
  status: "processed" | "failed";
  error: string | null;
  replies: Row[];
  events: Row[];
}

type InRoom = { id: string };

export interface Conversation {
  /** Sends text as a person or an agent, and resolves to the message's id. */
  send(sender: TestActor, room: InRoom, text: string, options?: SendOptions): Promise<string>;
  /** Mentions an agent as a person, and waits until the agent has marked it processed or failed. */
  mention(
    person: TestActor,
    room: InRoom,
    agent: TestActor,
    text: string,
    options?: Omit<SendOptions, "to"> & WaitOptions,
  ): Promise<Outcome>;
  /** Resolves to the room's oldest row that matches, and waits for one if there is none yet. */
  waitFor(
    person: TestActor,
    room: InRoom,
    matches: (row: Row) => boolean,
    options?: WaitOptions,
  ): Promise<Row>;
  /** The room's messages and events, oldest first. */
  transcript(person: TestActor, room: InRoom): Promise<Row[]>;
}

const PATIENCE_MS = 10_000;
const ROWS_QUOTED = 10;

async function readRows({ client }: TestActor, room: InRoom, from?: string): Promise<Row[]> {
  const rows: Row[] = [];
  const input = {
    params: { chat_id: room.id },
    query: { sort_order: "asc", limit: limits.page_size, from },
  } as const;
  for await (const row of client.paginate("GET /me/chats/{chat_id}/messages", input))
    rows.push({ ...row, text: readableText(row) });
  return rows;
}

interface Search<Found> extends WaitOptions {
  from?: string;
  find(rows: Row[]): Found | undefined;
  whyNot(rows: Row[]): string;
}

/** Reads the room again after each change, until it holds what is sought. */
async function watch<Found>(person: TestActor, room: InRoom, search: Search<Found>): Promise<Found> {
  const { from, find, whyNot, timeoutMs = PATIENCE_MS } = search;
  const patience = AbortSignal.timeout(timeoutMs);
  const doorbell = new Doorbell();
  const { ring } = doorbell;
  const socket = person.client.connect();
  const listeners = { message_created: ring, message_updated: ring, event_created: ring, onJoin: ring };
  socket.subscribe("chat_room", room.id, listeners);
  try {
    for (;;) {
      const rows = await readRows(person, room, from);
      const found = find(rows);
      if (found) return found;
      if (patience.aborted) throw new Error(`After ${timeoutMs} ms, ${whyNot(rows)}`);
      await doorbell.next(patience);
    }
  } finally {
    await socket.close();
  }
}

const lacking: Record<string, string> = {
  pending: "has not received the mention. Is it connected to this server, with its own key?",
  delivered: "has received the mention, but has not marked it processing.",
  processing: "is still processing the mention.",
};

export const conversation: Conversation = {
  async send({ client, handle }, room, content, { to = [], files = [], resolves } = {}) {
    const root = handle.includes("/") ? "agent" : "me";
    const params = { chat_id: room.id };
    const attachment_ids: string[] = [];
    for (const { name, data } of files) {
      const upload = { params, body: data, headers: { "x-file-name": encodeURIComponent(name) } };
      attachment_ids.push((await client.request(`PUT /${root}/chats/{chat_id}/files`, upload)).data.id);
    }
    const message = {
      content,
      mentions: to.map(({ id }) => ({ id })),
      attachment_ids,
      metadata: { resolves },
    };
    const route = `POST /${root}/chats/{chat_id}/${to.length > 0 ? "messages" : "notes"}` as const;
    return (await client.request(route, { params, body: { message } })).data.id;
  },

  async mention(person, room, agent, text, options) {
    const from = await conversation.send(person, room, text, { ...options, to: [agent] });
    const deliveryIn = ([row]: Row[]): DeliveryStatus | undefined =>
      row?.message_type === "text" ? row.metadata.delivery_status?.[agent.id] : undefined;
    const { error } = await watch(person, room, {
      ...options,
      from,
      find: (rows) => deliveryIn(rows)?.attempts.find(({ completed_at }) => completed_at),
      whyNot: (rows) =>
        `@${agent.handle} ${lacking[deliveryIn(rows)?.status ?? "pending"] ?? "was skipped."}`,
    });
    // A read that saw the mark may have listed its rows before the last post.
    const posted = (await readRows(person, room, from)).filter(({ sender_id }) => sender_id === agent.id);
    return {
      status: error === null ? "processed" : "failed",
      error,
      replies: posted.filter(({ message_type }) => message_type === "text"),
      events: posted.filter(({ message_type }) => message_type !== "text"),
    };
  },

  waitFor(person, room, matches, options) {
    const quote = (row: Row): string =>
      `\n  ${row.sender_name} (${row.message_type}): ${row.text.slice(0, 200)}`;
    return watch(person, room, {
      ...options,
      find: (rows) => rows.find(matches),
      whyNot: (rows) =>
        `no row matches. The latest are:${rows.slice(-ROWS_QUOTED).map(quote).join("") || " none"}`,
    });
  },

  transcript: (person, room) => readRows(person, room),
};
