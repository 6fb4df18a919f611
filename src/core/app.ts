import type { Session } from "../store/engine.js";
import { openStore } from "../store/open-store.js";
import { type Transaction, WriteQueue } from "../store/write-queue.js";
import type { Clock } from "./clock.js";
import { type BusEvent, EventFeed } from "./events.js";
import { newId } from "./ids.js";
import type { Settings } from "./settings.js";

export type Tx = Transaction<BusEvent>;

export type Log = Record<"info" | "warn" | "error", (fields: object, message: string) => void>;

export const silentLog: Log = { info() {}, warn() {}, error() {} };

/** What every rule needs: the store, the time and the settings. It knows no transport. */
export interface App {
  readonly nodeId: string;
  readonly settings: Settings;
  readonly clock: Clock;
  readonly log: Log;
  readonly reader: Session;
  readonly queue: WriteQueue<BusEvent>;
  readonly events: EventFeed;
  /** Tells every node something that needs no write. */
  signal(event: BusEvent): Promise<void>;
  close(): Promise<void>;
}

export async function openApp(settings: Settings, clock: Clock, log: Log): Promise<App> {
  const events = new EventFeed((err) => log.error({ err }, "An event listener failed"));
  const engine = await openStore(settings, (committed) => {
    for (const event of committed) events.emit(event as BusEvent);
  });
  const queue = new WriteQueue<BusEvent>(engine);
  return {
    nodeId: newId(),
    settings,
    clock,
    log,
    reader: engine.reader,
    queue,
    events,
    signal: (event) => queue.batch(publishAll, event),
    async close(): Promise<void> {
      await queue.idle();
      await engine.close();
    },
  };
}

async function publishAll(tx: Tx, events: BusEvent[]): Promise<{ ok: true; value: undefined }[]> {
  return events.map((event) => ({ ok: true, value: tx.publish(event) as undefined }));
}

/** Returns a getter for state that each app keeps in memory, created on first use. */
export function perApp<State>(create: (app: App) => State): (app: App) => State {
  const states = new WeakMap<App, State>();
  return (app) => {
    if (!states.has(app)) states.set(app, create(app));
    return states.get(app) as State;
  };
}
