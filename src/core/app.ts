import type { NodeOptions, Session } from "../store/engine.js";
import { openStore } from "../store/open-store.js";
import { type Transaction, WriteQueue } from "../store/write-queue.js";
import { type Clock, SECOND } from "./clock.js";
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
  /** Resolves once every event committed so far has been heard here. Rejects if the store cannot be used. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** What makes an app a server. Without it, the app is a command's: it writes, but hears no one else. */
export interface Serving {
  onPeersGone(): void;
}

function nodeOptions(
  id: string,
  settings: Settings,
  log: Log,
  events: EventFeed,
  serving: Serving,
): NodeOptions {
  return {
    id,
    leaseMs: settings.leaseSeconds * SECOND,
    onLost({ message }) {
      log.warn({ cause: message }, "This node lost the database, and refuses requests until it is back");
      events.emit({ kind: "gap" });
    },
    onRegained() {
      events.emit({ kind: "gap" });
      log.info({}, "This node has the database again");
    },
    onPeersGone: serving.onPeersGone,
  };
}

export async function openApp(settings: Settings, clock: Clock, log: Log, serving?: Serving): Promise<App> {
  const nodeId = newId();
  const events = new EventFeed((err) => log.error({ err }, "An event listener failed"));
  const engine = await openStore(
    settings,
    (committed) => {
      for (const event of committed) events.emit(event as BusEvent);
    },
    serving && nodeOptions(nodeId, settings, log, events, serving),
  );
  const queue = new WriteQueue<BusEvent>(engine);
  return {
    nodeId,
    settings,
    clock,
    log,
    reader: engine.reader,
    queue,
    events,
    signal: (event) => queue.batch(publishAll, event),
    check: () => engine.check(),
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
