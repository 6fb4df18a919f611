import type { Subscription } from "./channel-types.js";
import { JoinError } from "./errors.js";

/** Phoenix's V2 frame. */
export type Frame = [
  joinRef: string | null,
  ref: string | null,
  topic: string,
  event: string,
  payload: unknown,
];

export type AnyListeners = Record<string, ((...values: unknown[]) => void) | undefined>;

interface Subscriber {
  listeners: AnyListeners;
  hasJoined: boolean;
  resolve(response: never): void;
  reject(error: unknown): void;
}

interface Topic {
  subscribers: Set<Subscriber>;
  joinRef?: string;
  /** Present while the topic is joined. */
  response?: unknown;
}

const REJOIN_MS = 1000;

/** Reports a listener's fault as uncaught, without keeping the event from the other listeners. */
export function notify<Values extends unknown[]>(
  listener: ((...values: Values) => void) | undefined,
  ...values: Values
): void {
  try {
    listener?.(...values);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

/** A socket's topics. Each is joined once, however many subscribe to it, and again after each reconnect. */
export class Topics {
  readonly #topics = new Map<string, Topic>();
  #send: ((frame: Frame) => void) | undefined;
  #refs = 0;
  #ending: Error | undefined;

  subscribe(name: string, listeners: AnyListeners): Subscription {
    const topic = this.#topics.get(name) ?? { subscribers: new Set() };
    let subscriber!: Subscriber;
    const joined = new Promise<never>((resolve, reject) => {
      subscriber = { listeners, hasJoined: false, resolve, reject };
    });
    // Awaiting it is optional.
    joined.catch(() => {});
    if (this.#ending) {
      subscriber.reject(this.#ending);
    } else {
      topic.subscribers.add(subscriber);
      if (this.#topics.has(name)) queueMicrotask(() => subscriber.hasJoined || welcome(topic, subscriber));
      else this.#join(name, topic);
    }
    return { joined, unsubscribe: () => this.#unsubscribe(name, topic, subscriber) };
  }

  connected(send: (frame: Frame) => void): void {
    this.#send = send;
    for (const [name, topic] of this.#topics) this.#join(name, topic);
  }

  disconnected(): void {
    this.#send = undefined;
    for (const topic of this.#topics.values()) topic.response = topic.joinRef = undefined;
  }

  end(error: Error): void {
    this.#ending = error;
    for (const { subscribers } of this.#topics.values()) for (const { reject } of subscribers) reject(error);
    this.#topics.clear();
  }

  receive([joinRef, , name, event, payload]: Frame): void {
    const topic = this.#topics.get(name);
    if (!topic || (joinRef !== null && joinRef !== topic.joinRef)) return;
    if (event === "phx_reply") this.#answered(name, topic, payload as { status: string; response: unknown });
    else if (event === "phx_error" || event === "phx_close") this.#rejoinLater(name, topic);
    else for (const { listeners } of topic.subscribers) notify(listeners[event], payload);
  }

  #join(name: string, topic: Topic): void {
    this.#topics.set(name, topic);
    topic.joinRef = String(++this.#refs);
    this.#send?.([topic.joinRef, topic.joinRef, name, "phx_join", {}]);
  }

  #rejoinLater(name: string, topic: Topic): void {
    const { joinRef } = topic;
    topic.response = undefined;
    setTimeout(() => {
      if (this.#topics.get(name) === topic && topic.joinRef === joinRef) this.#join(name, topic);
    }, REJOIN_MS);
  }

  #answered(name: string, topic: Topic, { status, response }: { status: string; response: unknown }): void {
    const { reason = "refused" } = response as { reason?: string };
    if (status === "ok") {
      topic.response = response;
      for (const subscriber of [...topic.subscribers]) welcome(topic, subscriber);
    } else {
      this.#topics.delete(name);
      const error = new JoinError(name, reason);
      for (const { reject, listeners } of topic.subscribers) {
        reject(error);
        notify(listeners.onError, error);
      }
    }
  }

  #unsubscribe(name: string, topic: Topic, subscriber: Subscriber): void {
    topic.subscribers.delete(subscriber);
    if (topic.subscribers.size > 0 || this.#topics.get(name) !== topic) return;
    this.#topics.delete(name);
    this.#send?.([topic.joinRef ?? null, String(++this.#refs), name, "phx_leave", {}]);
  }
}

function welcome({ response, subscribers }: Topic, subscriber: Subscriber): void {
  if (response === undefined || !subscribers.has(subscriber)) return;
  const rejoined = subscriber.hasJoined;
  subscriber.hasJoined = true;
  subscriber.resolve(response as never);
  notify(subscriber.listeners.onJoin, response, rejoined);
}
