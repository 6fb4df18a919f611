import { StoreUnavailableError } from "../store/engine.js";
import type { App } from "./app.js";
import type { Cancel } from "./clock.js";

/**
 * Timed work. Every node runs every job, so a job decides what is due inside its write:
 * writes run one at a time across the workspace, which makes each effect happen once.
 */
export interface Job {
  name: string;
  everyMs: number;
  /** Long work goes in chunks, and stops between them once `stopping` is aborted. */
  run(app: App, stopping: AbortSignal): Promise<void>;
}

function report({ log }: App, { name }: Job, err: unknown): void {
  if (err instanceof StoreUnavailableError)
    log.warn({ cause: err.message, job: name }, "A timed job must wait");
  else log.error({ err, job: name }, "A timed job failed");
}

/** Returns a function that stops the jobs and waits for those under way. */
export function startJobs(app: App, jobs: readonly Job[]): () => Promise<void> {
  const stopping = new AbortController();
  const timers = new Map<Job, Cancel>();
  const running = new Map<Job, Promise<void>>();

  function schedule(job: Job): void {
    if (stopping.signal.aborted) return;
    const cancel = app.clock.after(job.everyMs, () => {
      const run = job
        .run(app, stopping.signal)
        .catch((err) => report(app, job, err))
        .then(() => schedule(job));
      running.set(job, run);
      return run;
    });
    timers.set(job, cancel);
  }

  jobs.forEach(schedule);
  return async () => {
    stopping.abort();
    for (const cancel of timers.values()) cancel();
    await Promise.all(running.values());
  };
}
