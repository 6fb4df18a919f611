import { type Engine, StoreUnavailableError, type Writer } from "./engine.js";

export interface Transaction<Event> extends Writer {
  /** Events leave in this order after the commit, and not at all if the action fails. */
  publish(event: Event): void;
}

/** May run twice, so it changes nothing outside the transaction. It awaits only the transaction. */
export type Action<Event, Result> = (tx: Transaction<Event>) => Promise<Result>;

export type Outcome = { ok: true; value: unknown } | { ok: false; error: unknown };

/** Applies many jobs with a few set-based statements, and returns the outcome of each. */
export type BatchRunner<Event, Job> = (tx: Transaction<Event>, jobs: Job[]) => Promise<Outcome[]>;

interface Waiting {
  /** Absent for a plain action, which is then the job. */
  runner?: BatchRunner<never, never>;
  job: unknown;
  resolve(value: never): void;
  reject(error: unknown): void;
}

/** Bounds how long one commit can keep the event loop from other work. */
const MAX_GROUP = 256;

const doNothing = async (_: unknown, jobs: undefined[]): Promise<Outcome[]> =>
  jobs.map((value) => ({ ok: true, value }));

/**
 * Commits everything that arrives in one turn of the event loop together, so that one sync serves many
 * writes. A promise settles only after the commit, and one failing write never fails its neighbours.
 */
export class WriteQueue<Event> {
  /** Hears how long each commit took, and how many writes it held. */
  onCommit: ((ms: number, writes: number) => void) | undefined;
  readonly #engine: Engine;
  readonly #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  get length(): number {
    return this.#waiting.length;
  }

  /** Runs alone in the workspace, so what it reads stays true until it commits. */
  write<Result>(action: Action<Event, Result>): Promise<Result> {
    return this.#enqueue(undefined, action);
  }

  /** Runs with the other jobs for the same runner, after the commit's plain actions. It must not change access. */
  batch<Job, Result>(runner: BatchRunner<Event, Job>, job: Job): Promise<Result> {
    return this.#enqueue(runner as BatchRunner<never, never>, job);
  }

  /** Resolves once the writes that are waiting at the next turn of the event loop are committed. */
  async giveWay(): Promise<void> {
    await new Promise(setImmediate);
    if (this.#waiting.length > 0) await this.batch(doNothing, undefined);
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  #enqueue<Result>(runner: Waiting["runner"], job: unknown): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ runner, job, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      await new Promise(setImmediate);
      await this.#commit(this.#waiting.splice(0, MAX_GROUP));
      // A commit to PostgreSQL ends late in a turn. One more lets in the requests that arrived meanwhile.
      if (this.#waiting.length > 0) await new Promise(setImmediate);
    }
    this.#draining = undefined;
  }

  async #commit(group: Waiting[]): Promise<void> {
    const outcomes = new Map<Waiting, Outcome>();
    const startedAt = performance.now();
    try {
      const isolation = group.every((entry) => entry.runner) ? "shared" : "exclusive";
      await this.#engine.transact(isolation, (writer) => this.#apply(writer, group, outcomes));
    } catch (error) {
      if (group.length === 1 || error instanceof StoreUnavailableError) {
        for (const entry of group) entry.reject(error);
      } else {
        // One of them broke the whole transaction. Alone, it fails only itself.
        for (const entry of group) await this.#commit([entry]);
      }
      return;
    }
    this.onCommit?.(performance.now() - startedAt, group.length);
    for (const [entry, outcome] of outcomes) {
      if (outcome.ok) entry.resolve(outcome.value as never);
      else entry.reject(outcome.error);
    }
  }

  async #apply(writer: Writer, group: Waiting[], outcomes: Map<Waiting, Outcome>): Promise<Event[]> {
    const events: Event[] = [];
    const tx: Transaction<Event> = {
      db: writer.db,
      dialect: writer.dialect,
      behind: writer.behind,
      get epoch() {
        return writer.epoch;
      },
      run: (query, args) => writer.run(query, args),
      execute: (statement) => writer.execute(statement),
      saveMany: (target, rows) => writer.saveMany(target, rows),
      publish: (event) => events.push(event),
    };

    for (const entry of group.filter(({ runner }) => !runner)) {
      const action = entry.job as Action<Event, unknown>;
      const outcome = group.length === 1 ? { ok: true as const, value: await action(tx) } : undefined;
      outcomes.set(entry, outcome ?? (await underSavepoint(tx, action, events)));
    }
    for (const runner of new Set(group.map((entry) => entry.runner))) {
      if (!runner) continue;
      const entries = group.filter((entry) => entry.runner === runner);
      const results = await runner(tx, entries.map((entry) => entry.job) as never[]);
      for (const [index, entry] of entries.entries()) outcomes.set(entry, results[index] as Outcome);
    }
    return events;
  }
}

async function underSavepoint<Event>(
  tx: Transaction<Event>,
  action: Action<Event, unknown>,
  events: Event[],
): Promise<Outcome> {
  const eventsBefore = events.length;
  await tx.execute("savepoint action");
  try {
    const value = await action(tx);
    await tx.execute("release action");
    return { ok: true, value };
  } catch (error) {
    events.length = eventsBefore;
    // If the store gave up the whole transaction, the first error is the one that says why.
    await tx.execute("rollback to action; release action").catch(() => Promise.reject(error));
    return { ok: false, error };
  }
}
