import { type App, perApp } from "../app.js";
import { SetMap } from "../collections.js";
import type { BusEvent } from "../events.js";
import { type Caller, requireValid } from "../identity/caller.js";

/** What one look at a queue found, or else when something in it falls due. */
export type Look<Found> = { found: Found } | { dueAt?: number | undefined };

export interface Wait {
  ms: number;
  /** Aborted when the client has gone, or the server is stopping. */
  signal: AbortSignal;
}

function actorsStirredBy(event: BusEvent): readonly string[] {
  switch (event.kind) {
    case "message":
      return event.wakes;
    case "resumed":
    case "released":
    case "turn_ended":
      return [event.agentId];
    case "left":
    case "revoked":
      return [event.actorId];
    default:
      return [];
  }
}

const pollers = perApp((app) => {
  const waiting = new SetMap<string, () => void>();
  app.events.listen((event) => {
    if (event.kind === "gap") for (const stir of waiting.values()) stir();
    for (const id of actorsStirredBy(event)) for (const stir of waiting.get(id)) stir();
  });
  return waiting;
});

/** Looks again whenever the caller's queue or access may have changed, until something is found or time is up. */
export async function longPoll<Found>(
  app: App,
  caller: Caller,
  wait: Wait | undefined,
  look: () => Promise<Look<Found>>,
): Promise<Found | undefined> {
  const deadline = app.clock.now() + (wait?.ms ?? 0);
  let stir = (): void => {};
  const listener = (): void => stir();
  pollers(app).add(caller.id, listener);
  wait?.signal.addEventListener("abort", listener);
  try {
    for (;;) {
      // Armed before the look, so that an event during it is not missed.
      const stirred = new Promise<void>((resolve) => {
        stir = resolve;
      });
      const result = await look();
      if ("found" in result) return result.found;
      const now = app.clock.now();
      if (!wait || wait.signal.aborted || now >= deadline) return undefined;
      const cancel = app.clock.after(Math.min(deadline, result.dueAt ?? deadline) - now, listener);
      await stirred;
      cancel();
      if (wait.signal.aborted) return undefined;
      await requireValid(app, app.reader, caller);
    }
  } finally {
    pollers(app).delete(caller.id, listener);
    wait?.signal.removeEventListener("abort", listener);
  }
}
