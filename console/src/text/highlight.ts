import type { Coloured, Source } from "./highlight-worker";
import workerUrl from "./highlight-worker?worker&url";

/** Some grammars take quadratic time or worse on odd input, so they run in a worker that can be ended. */
const PATIENCE_MS = 10_000;

interface TrustedTypes {
  createPolicy(
    name: string,
    rules: { createScriptURL(): string },
  ): { createScriptURL(input: string): string };
}

// The page's Content-Security-Policy takes a worker's address only from a policy. This one knows a single address.
const policy = (globalThis as { trustedTypes?: TrustedTypes }).trustedTypes?.createPolicy("highlighter", {
  createScriptURL: () => workerUrl,
});

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

function ask(source: Source): Promise<Coloured[] | undefined> {
  worker ??= new Worker(policy?.createScriptURL(workerUrl) ?? workerUrl, { type: "module" });
  const asked = worker;
  return new Promise((resolve) => {
    function giveUp(): void {
      clearTimeout(timer);
      asked.terminate();
      worker = undefined;
      resolve(undefined);
    }
    const timer = setTimeout(giveUp, PATIENCE_MS);
    asked.onerror = giveUp;
    asked.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(data);
    };
    asked.postMessage(source);
  });
}

/** Resolves to nothing if the code could not be coloured, or is no longer wanted when its turn comes. */
export function highlight(source: Source, signal: AbortSignal): Promise<Coloured[] | undefined> {
  const answer = queue.then(() => (signal.aborted ? undefined : ask(source)));
  queue = answer;
  return answer;
}
