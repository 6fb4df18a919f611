import { CloseCode } from "../contract/channel.js";
import type { Supersede } from "../contract/channels/agents.js";
import { channels } from "../contract/channels/index.js";
import type { ActorType } from "../contract/fields.js";
import type { App } from "../core/app.js";
import { SetMap } from "../core/collections.js";
import type { BusEvent, MessageEvent, PushEvent } from "../core/events.js";
import { newId } from "../core/ids.js";
import type { Connection } from "./connection.js";
import { messageTail, pushTail } from "./frames.js";
import type { FeedEvent, Subscription } from "./subscription.js";

const roomChannelNames = Object.entries(channels).flatMap(([name, { scope }]) =>
  scope === "room" ? name : [],
);

/** Knows this node's sockets and their topics, and hands each committed event to those it is for. */
export class Hub {
  readonly #byActor = new SetMap<string, Connection>();
  readonly #byTopic = new SetMap<string, Subscription>();

  constructor(readonly app: App) {
    app.events.listen((event) => this.#dispatch(event));
  }

  connections(actorId?: string): Iterable<Connection> {
    return actorId === undefined ? this.#byActor.values() : this.#byActor.get(actorId);
  }

  add(connection: Connection): void {
    this.#byActor.add(connection.caller.id, connection);
  }

  remove(connection: Connection): void {
    this.#byActor.delete(connection.caller.id, connection);
    for (const subscription of connection.subscriptions.values()) this.unsubscribe(subscription);
  }

  subscribe(subscription: Subscription): void {
    subscription.connection.subscriptions.set(subscription.topic, subscription);
    this.#byTopic.add(subscription.topic, subscription);
  }

  unsubscribe(subscription: Subscription): void {
    subscription.isLive = false;
    subscription.feed?.stop();
    subscription.connection.subscriptions.delete(subscription.topic);
    this.#byTopic.delete(subscription.topic, subscription);
  }

  #dispatch(event: BusEvent): void {
    switch (event.kind) {
      case "push":
        this.#push(event);
        break;
      case "message":
        this.#deliver(event);
        break;
      case "turn_ended":
        for (const { receipts } of this.connections(event.agentId)) receipts?.claimed(event.messageId);
        this.#tellFeeds(event.agentId, event);
        break;
      case "resumed":
      case "released":
      case "polled":
        this.#tellFeeds(event.agentId, event);
        break;
      case "left":
        this.#withdraw(event.actorId, event.roomId, event.seq);
        this.#tellFeeds(event.actorId, event);
        break;
      case "revoked":
        this.#revoke(event.actorId, event.credentialId);
        break;
      case "superseded":
        this.#supersede(event.agentId, event.connectionId);
        break;
      case "gap":
        for (const connection of this.connections())
          connection.end(CloseCode.Restart, "Events may have been missed");
        break;
    }
  }

  #push({ topic, event, users, agents }: PushEvent): void {
    if (users !== undefined) this.#pushTo("User", topic, () => pushTail(event, users));
    if (agents !== undefined) this.#pushTo("Agent", topic, () => pushTail(event, agents));
  }

  #pushTo(audience: ActorType, topic: string, encode: () => Buffer): void {
    let tail: Buffer | undefined;
    for (const subscription of this.#byTopic.get(topic)) {
      if (subscription.connection.caller.type !== audience) continue;
      tail ??= encode();
      subscription.push(tail);
    }
  }

  #deliver(event: MessageEvent): void {
    const topic = `chat_room:${event.message.chat_room_id}`;
    for (const agentId of event.wakes) {
      for (const { subscriptions } of this.connections(agentId)) {
        subscriptions.get(topic)?.feed?.wake(event);
        subscriptions.get(`agent_inbox:${agentId}`)?.feed?.wake(event);
      }
    }
    this.#pushTo("User", topic, () => messageTail(event.message));
  }

  #tellFeeds(agentId: string, event: FeedEvent): void {
    for (const { subscriptions } of this.connections(agentId)) {
      if ("roomId" in event) subscriptions.get(`chat_room:${event.roomId}`)?.feed?.hear(event);
      subscriptions.get(`agent_inbox:${agentId}`)?.feed?.hear(event);
    }
  }

  #withdraw(actorId: string, roomId: string, seq: number): void {
    for (const { subscriptions } of this.connections(actorId)) {
      for (const name of roomChannelNames) {
        const subscription = subscriptions.get(`${name}:${roomId}`);
        if (!subscription) continue;
        subscription.leftAtSeq = seq;
        if (subscription.isLive && seq > subscription.allowedAtSeq) this.unsubscribe(subscription);
      }
    }
  }

  #revoke(actorId: string, credentialId: string | undefined): void {
    for (const connection of this.connections()) {
      const { id, ownerId, credentialId: used } = connection.caller;
      const isRevoked = credentialId ? used === credentialId : id === actorId || ownerId === actorId;
      if (isRevoked) connection.end(CloseCode.Revoked, "The credential was revoked");
    }
  }

  #supersede(agentId: string, connectionId: string): void {
    const connection = [...this.connections(agentId)].find(({ id }) => id === connectionId);
    const topic = `agent_control:${agentId}`;
    const notice: Supersede = {
      reason: "session.already_connected",
      message: "A newer connection of this agent took over.",
      retryable: false,
      retry_after: this.app.settings.supersedeCooldownSeconds || null,
      target_socket_id: `agent_socket:${agentId}`,
      correlation_id: newId(),
    };
    connection?.subscriptions.get(topic)?.push(pushTail("supersede", notice));
    connection?.end(CloseCode.Superseded, "Superseded by a newer connection");
  }
}
