import pLimit from "p-limit";
import { type App, perApp } from "./app.js";

const turnsOf = perApp(() => pLimit(1));

/**
 * Commits one chunk of long work, such as indexing, an import or a purge. These chunks take turns, and other
 * writes get a commit of their own between two, so that their stalls do not add up.
 */
export function inTurn<Result>(app: App, commitChunk: () => Promise<Result>): Promise<Result> {
  return turnsOf(app)(async () => {
    await app.queue.giveWay();
    return commitChunk();
  });
}
