import { TokenBucket } from "limiter";
import { LRUCache } from "lru-cache";
import { limits } from "../contract/limits.js";
import { type App, perApp } from "../core/app.js";
import { rateLimited, unavailable } from "../core/errors.js";
import type { Caller } from "../core/identity/caller.js";

export const BURST_SECONDS = 5;

const buckets = perApp(
  ({ settings: { rateLimit } }) =>
    new LRUCache<string, TokenBucket>({
      max: 50_000,
      memoMethod: () => {
        const bucketSize = rateLimit * BURST_SECONDS;
        const bucket = new TokenBucket({ bucketSize, tokensPerInterval: rateLimit, interval: "second" });
        bucket.content = bucketSize;
        return bucket;
      },
    }),
);

/** Counts a request against its credential's rate, and refuses it if the server cannot keep up. */
export function admit(app: App, caller: Caller): void {
  const { rateLimit } = app.settings;
  if (rateLimit > 0 && !buckets(app).memo(caller.credentialId).tryRemoveTokens(1)) {
    throw rateLimited(`This credential is over the limit of ${rateLimit} requests a second.`, 1);
  }
  if (app.queue.length > limits.waiting_writes) {
    throw unavailable(
      `The server is over its limit of ${limits.waiting_writes} waiting writes.`,
      "overloaded",
    );
  }
}
