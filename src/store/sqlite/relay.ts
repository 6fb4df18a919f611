import type Database from "better-sqlite3";
import type { EventListener } from "../engine.js";

const POLL_MS = 200;
const KEPT_MS = 60_000;

/** Leaves a command's events, in its own transaction, for the server that may be running on the folder. */
export function relayToServer(connection: Database.Database, events: unknown[]): void {
  const now = Date.now();
  connection.prepare("delete from relayed_events where inserted_at < ?").run(now - KEPT_MS);
  connection
    .prepare("insert into relayed_events (events, inserted_at) values (?, ?)")
    .run(JSON.stringify(events), now);
}

/** Hands the server the events of commands, such as the revocation of a key. */
export class RelayReader {
  readonly #newer: Database.Statement<[number], { id: number; events: string }>;
  readonly #onEvents: EventListener;
  readonly #timer: NodeJS.Timeout;
  #lastId: number;

  constructor(connection: Database.Database, onEvents: EventListener) {
    this.#onEvents = onEvents;
    this.#newer = connection.prepare("select id, events from relayed_events where id > ? order by id");
    this.#lastId = this.#newer.all(0).at(-1)?.id ?? 0;
    this.#timer = setInterval(() => {
      try {
        this.catchUp();
      } catch {
        // The next write reads again, and reports a store that is still failing.
      }
    }, POLL_MS).unref();
  }

  /** Also call at the start of each write, so that its events come after those of earlier commands. */
  catchUp(): void {
    for (const { id, events } of this.#newer.all(this.#lastId)) {
      this.#lastId = id;
      this.#onEvents(JSON.parse(events));
    }
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
