import { hash } from "node:crypto";
import { limits } from "../../contract/limits.js";
import type { App } from "../app.js";
import { DAY, MINUTE } from "../clock.js";
import { ApiError, invalid } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import type { Job } from "../jobs.js";
import type { Needs } from "../rooms/ledger.js";
import { batchInRoom, type Visit } from "../rooms/room-writes.js";

const KEY_LIFETIME = DAY;

export interface Post {
  /** The `Idempotency-Key`, if the client sent one. */
  key: string | undefined;
  /** What makes two posts under one key the same. */
  request: unknown;
}

/** Runs a post at most once for each key. The key is stored in the same transaction as the post. */
export function postOnce<Reply extends { id: string }>(
  app: App,
  caller: Caller,
  needs: Needs,
  { key, request }: Post,
  post: (visit: Visit) => Reply,
): Promise<Reply> {
  if (!key) return batchInRoom(app, caller, needs, post);
  if (key.length > limits.idempotency_key_characters) {
    throw invalid(
      "/Idempotency-Key",
      `is longer than the limit of ${limits.idempotency_key_characters} characters`,
    );
  }
  const id = `${caller.id}:${key}`;
  const fingerprint = hash("sha256", JSON.stringify([needs.roomId, request]), "base64");

  return batchInRoom(app, caller, { ...needs, idempotencyId: id }, (visit) => {
    const { ledger } = visit;
    const earlier = ledger.idempotency.get(id);
    if (earlier && earlier.expires_at > ledger.now) {
      const reply: Reply = JSON.parse(earlier.reply);
      if (earlier.fingerprint === fingerprint) return reply;
      const problem = "This Idempotency-Key was already used for a different request.";
      throw new ApiError(422, "idempotency_key_reused", problem, {
        "/Idempotency-Key": [problem],
        original_id: [reply.id],
      });
    }
    const reply = post(visit);
    const row = { id, fingerprint, reply: JSON.stringify(reply), expires_at: ledger.now + KEY_LIFETIME };
    ledger.idempotency.set(id, row);
    ledger.newIdempotency.push(row);
    return reply;
  });
}

const CHUNK = 1000;

export const forgetIdempotencyKeys: Job = {
  name: "forget-idempotency-keys",
  everyMs: 10 * MINUTE,
  async run(app, stopping) {
    let deleted = CHUNK;
    while (deleted === CHUNK && !stopping.aborted) {
      deleted = await app.queue.write(async ({ db }) => {
        const expired = db
          .selectFrom("idempotency_keys")
          .select("id")
          .where("expires_at", "<=", app.clock.now());
        const result = await db
          .deleteFrom("idempotency_keys")
          .where("id", "in", expired.limit(CHUNK))
          .executeTakeFirst();
        return Number(result.numDeletedRows);
      });
    }
  },
};
