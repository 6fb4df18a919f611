import { randomBytes } from "node:crypto";
import type pg from "pg";
import type { EventListener } from "../engine.js";
import { named } from "./postgres-session.js";

/**
 * Any role that may connect to the database may listen and notify on any channel, so the name holds a secret.
 * It holds the schema too, since a copy of the workspace in another schema has the same secret.
 */
const CHANNEL = `select 'bandstand_' || md5(current_schema() || value) as channel
  from workspace_facts where name = 'channel_secret'`;

/** Until a first node has joined there is no channel, and nobody to tell. */
const NOTIFY = `select count(pg_notify(channel, payload))
  from (${CHANNEL}) as bus, string_to_table($1, chr(10)) as payload`;

/** Call under the workspace's lock. It takes effect at the commit. */
export async function listen(client: pg.Client): Promise<void> {
  const invent =
    "insert into workspace_facts (name, value) values ('channel_secret', $1) on conflict do nothing";
  await client.query(invent, [randomBytes(32).toString("base64url")]);
  const { rows } = await client.query(CHANNEL);
  await client.query(`listen ${rows[0].channel}`);
}

/** PostgreSQL takes a payload of under 8,000 bytes, and each starts with a header. */
const PART_BYTES = 7900;

const encoder = new TextEncoder();
const scratch = new Uint8Array(PART_BYTES);

function splitByBytes(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    const { read } = encoder.encodeInto(text.slice(start, start + PART_BYTES + 1), scratch);
    parts.push(text.slice(start, start + read));
    start += read;
  }
  return parts;
}

interface OwnBatch {
  id: string;
  events: unknown[];
  settle(): void;
}

export interface Announcement {
  /** To run inside the transaction. */
  statement: pg.QueryConfig;
  /** Resolves once this process has heard the events, or has stopped hearing. */
  heard: Promise<void>;
}

/**
 * Carries each commit's events to every node as notifications of that same transaction. PostgreSQL queues
 * them together and in commit order, so all nodes hear one order, and a node that dies after its commit
 * loses nothing. A payload reads `BATCH PARTS_LEFT TEXT`; the parts' texts add up to the events as JSON.
 */
export class Bus {
  readonly #origin: string;
  readonly #onEvents: EventListener;
  #batches = 0;
  /** A process has one transaction at a time. */
  #own: OwnBatch | undefined;
  #received = "";

  constructor(origin: string, onEvents: EventListener) {
    this.#origin = origin;
    this.#onEvents = onEvents;
  }

  /** The writer keeps its events, and needs only their place in the order. Alone, it sends nothing more. */
  announce(events: unknown[], toOthers: boolean): Announcement {
    const id = `${this.#origin}.${++this.#batches}`;
    const parts = toOthers ? splitByBytes(JSON.stringify(events)) : [""];
    // JSON holds no raw line feed.
    const payloads = parts.map((part, index) => `${id} ${parts.length - index - 1} ${part}`).join("\n");
    return {
      statement: named(NOTIFY, [payloads]),
      heard: new Promise((settle) => {
        this.#own = { id, events, settle };
      }),
    };
  }

  /** Throws if the events cannot be known. */
  receive(payload: string): void {
    const [header = "", id, partsLeft] = /^(\S+) (\d+) /.exec(payload) ?? [];
    const own = this.#own?.id === id ? this.#own : undefined;
    if (!own) this.#received += payload.slice(header.length);
    if (partsLeft !== "0") return;
    const text = this.#received;
    this.#received = "";
    if (!own && !text) throw new Error("A commit's events were not sent to this node");
    this.#onEvents(own?.events ?? JSON.parse(text));
    if (own) this.#release();
  }

  /** Call when the listening connection is lost. */
  reset(): void {
    this.#received = "";
    this.#release();
  }

  #release(): void {
    this.#own?.settle();
    this.#own = undefined;
  }
}
