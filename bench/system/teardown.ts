import { rmSync } from "node:fs";

type Step = () => unknown;

/** Undoes, newest first, whatever has been started. */
export class Teardown {
  private readonly steps: Step[] = [];
  private finished: Promise<void> = Promise.resolve();

  add(step: Step): void {
    this.steps.push(step);
  }

  /** Calls queue up, since an interrupt can arrive while an earlier one is at work. */
  run(): Promise<void> {
    this.finished = this.finished.then(async () => {
      for (let step = this.steps.pop(); step; step = this.steps.pop()) {
        try {
          await step();
        } catch (error) {
          console.error(`Could not clean up: ${error}`);
        }
      }
    });
    return this.finished;
  }
}

export function cleanUpOnInterrupt(folder: string, teardown: Teardown): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, async () => {
      controller.abort(new Error("Interrupted"));
      await teardown.run();
      rmSync(folder, { recursive: true, force: true });
      process.exit(130);
    });
  }
  return controller.signal;
}
