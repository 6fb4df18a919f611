import { CloseCode } from "../contract/channel.js";
import type { App } from "../core/app.js";
import { UnreadWatch } from "../core/unread/unread-watch.js";
import { pushTail } from "./frames.js";
import type { Feed, Subscription } from "./subscription.js";

export function unreadFeed(app: App, subscription: Subscription): Feed {
  const { connection } = subscription;
  const watch = new UnreadWatch(app, connection.caller.id, {
    changed: (entry) => subscription.push(pushTail("unread_changed", entry)),
    failed(err) {
      app.log.warn({ err }, "Unread counts could not be read");
      connection.end(CloseCode.Restart, "Events may have been missed");
    },
  });
  return { prepare: () => watch.start(), stop: () => watch.stop(), start() {}, wake() {}, hear() {} };
}
