import { type ChannelSpec, CloseCode } from "../contract/channel.js";
import { channels } from "../contract/channels/index.js";
import { Id } from "../contract/fields.js";
import { limits } from "../contract/limits.js";
import { activityBoard } from "../core/executions/activity.js";
import type { Caller } from "../core/identity/caller.js";
import { findSeat } from "../core/rooms/seat.js";
import type { Connection } from "./connection.js";
import { errorReply, type Frame, okReply } from "./frames.js";
import type { Hub } from "./hub.js";
import { InboxFeed } from "./inbox-feed.js";
import { RoomFeed } from "./room-feed.js";
import { Subscription } from "./subscription.js";
import { unreadFeed } from "./unread-feed.js";

const specs = new Map<string, ChannelSpec>(Object.entries(channels));

/** Resolves to the room's `seq` as of which the caller may listen (0 off rooms), or to nothing if it may not. */
async function allowedAt(
  { app }: Hub,
  caller: Caller,
  { scope }: ChannelSpec,
  id: string,
): Promise<number | undefined> {
  if (scope !== "room") return caller.id === id && caller.type.toLowerCase() === scope ? 0 : undefined;
  return Id.safeParse(id).success ? (await findSeat(app.reader, caller.id, id))?.seq : undefined;
}

/** Answers a `phx_join` of a topic that the connection is not on. */
export async function join(hub: Hub, connection: Connection, frame: Frame): Promise<void> {
  const { app } = hub;
  const [, name = "", id = ""] = /^([^:]*):(.*)$/s.exec(frame.topic) ?? [];
  const spec = specs.get(name);
  if (!spec) return connection.send(errorReply(frame, "unmatched topic"));
  if (connection.subscriptions.size >= limits.socket_topics) {
    return connection.send(errorReply(frame, `over the limit of ${limits.socket_topics} topics`));
  }

  // Subscribed before anything is read, so that each event comes either before the read or to the subscription.
  const subscription = new Subscription(connection, frame.topic, frame.joinRef);
  if (connection.caller.type === "Agent") {
    if (name === "chat_room") subscription.feed = new RoomFeed(app, subscription, id);
    if (name === "agent_inbox") subscription.feed = new InboxFeed(app, subscription);
  }
  if (name === "user_unread") subscription.feed = unreadFeed(app, subscription);
  hub.subscribe(subscription);
  try {
    const seq = await allowedAt(hub, connection.caller, spec, id);
    if (seq !== undefined) await subscription.feed?.prepare(seq);
    if (seq === undefined || subscription.leftAtSeq > seq || connection.ended) {
      hub.unsubscribe(subscription);
      return connection.send(errorReply(frame, "unauthorized"));
    }
    subscription.allowedAtSeq = seq;
  } catch (err) {
    app.log.warn({ err }, "A join could not be checked");
    hub.unsubscribe(subscription);
    // After an error reply, Band's Python client would give the topic up for as long as its socket lasts.
    return connection.end(CloseCode.Restart, "A join could not be checked");
  }
  connection.send(
    okReply(frame, name === "room_activity" ? { working_agents: activityBoard(app).workingIn(id) } : {}),
  );
  subscription.isLive = true;
  subscription.feed?.start();
}
