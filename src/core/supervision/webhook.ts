import { createHmac } from "node:crypto";
import http from "node:http";
import https from "node:https";
import type { InboxItem, WebhookBody } from "../../contract/inbox.js";
import type { Session } from "../../store/engine.js";
import type { WebhookPostRow } from "../../store/tables/supervision.js";
import type { App, Tx } from "../app.js";
import { HOUR, MINUTE, SECOND } from "../clock.js";
import type { Job } from "../jobs.js";
import { clip } from "../text.js";

const POSTS_AT_ONCE = 8;
const TIMEOUT = 10 * SECOND;
/** How long a node has to send what it claimed, before another may. */
const LEASE = MINUTE;
/** With the back-off below, a little over a day. */
const MOST_ATTEMPTS = 35;

const backoff = (attempts: number): number => Math.min(5 * SECOND * 2 ** (attempts - 1), HOUR);

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** What agents wrote must not ping a whole channel, or hide a link behind other words. */
function chatLine(item: InboxItem): string {
  const detail = item.kind === "attention" ? item.excerpt : item.kind === "failed" ? item.errors.at(-1) : "";
  return `${item.room_title}: ${item.text} ${clip(detail ?? "", 300)}`
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/[&<>]/g, (character) => ENTITIES[character] as string)
    .replace(/@(?=all|channel|everyone|here)|\](?=\()/gi, "$&\u200b");
}

/** Stored with the item itself, so that a crash loses neither without the other. */
export function queueWebhook(tx: Tx, item: InboxItem, now: number): Promise<void> {
  const body: WebhookBody = {
    type: "inbox_item.created",
    timestamp: item.inserted_at,
    text: chatLine(item),
    data: item,
  };
  const post = { id: item.id, body: JSON.stringify(body), attempts: 0, due_at: now };
  return tx.saveMany({ table: "webhook_posts" }, [post]);
}

/** As the Standard Webhooks specification has it, so that its libraries can check a request. */
function headersFor({ settings, clock }: App, { id, body }: WebhookPostRow): Record<string, string> {
  const timestamp = String(Math.floor(clock.now() / SECOND));
  const headers = { "content-type": "application/json", "webhook-id": id, "webhook-timestamp": timestamp };
  const secret = settings.webhookSecret;
  if (!secret) return headers;
  const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : secret;
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { ...headers, "webhook-signature": `v1,${signature}` };
}

/** Resolves to why it failed, if it did. That never quotes the URL, which for Slack is the credential. */
function send(app: App, url: URL, post: WebhookPostRow, stopping: AbortSignal): Promise<string | undefined> {
  const options = { method: "POST", headers: headersFor(app, post), signal: stopping };
  return new Promise((resolve) => {
    // Not `fetch`, which refuses a URL with a password in it, and some ports.
    const request = (url.protocol === "https:" ? https : http).request(url, options, (response) => {
      const status = response.statusCode as number;
      response.destroy();
      resolve(status >= 200 && status < 300 ? undefined : `HTTP ${status}`);
    });
    const cancel = app.clock.after(TIMEOUT, () => {
      resolve("timeout");
      request.destroy();
    });
    request.on("close", cancel).on("error", ({ code, name }: NodeJS.ErrnoException) => resolve(code ?? name));
    request.end(post.body);
  });
}

function duePosts({ db }: Session, now: number) {
  return db
    .selectFrom("webhook_posts")
    .select("id")
    .where("due_at", "<=", now)
    .orderBy("due_at")
    .limit(POSTS_AT_ONCE);
}

function claimPosts(app: App): Promise<WebhookPostRow[]> {
  return app.queue.write((tx) =>
    tx.db
      .updateTable("webhook_posts")
      .set((eb) => ({ due_at: app.clock.now() + LEASE, attempts: eb("attempts", "+", 1) }))
      .where("id", "in", duePosts(tx, app.clock.now()))
      .returningAll()
      .execute(),
  );
}

async function deliver(app: App, url: URL, post: WebhookPostRow, stopping: AbortSignal): Promise<void> {
  const { id, attempts } = post;
  const failure = await send(app, url, post, stopping);
  const isOver = !failure || attempts >= MOST_ATTEMPTS;
  if (failure) {
    const outcome = isOver ? "was given up" : "failed, and will be tried again";
    app.log.warn({ item_id: id, attempts, cause: failure }, `A webhook ${outcome}`);
  }
  await app.queue.write(async ({ db }) => {
    const retry = db.updateTable("webhook_posts").set({ due_at: app.clock.now() + backoff(attempts) });
    await (isOver
      ? db.deleteFrom("webhook_posts").where("id", "=", id)
      : retry.where("id", "=", id)
    ).execute();
  });
}

export const sendWebhooks: Job = {
  name: "send-webhooks",
  everyMs: SECOND,
  async run(app, stopping) {
    if (!app.settings.webhookUrl) return;
    const url = new URL(app.settings.webhookUrl);
    while (!stopping.aborted && (await duePosts(app.reader, app.clock.now()).executeTakeFirst())) {
      await Promise.all((await claimPosts(app)).map((post) => deliver(app, url, post, stopping)));
    }
  },
};
