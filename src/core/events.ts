import type { ChannelName, EventName, Payloads } from "../contract/channels/index.js";
import type { ActivityDetail } from "../contract/executions.js";
import type { Message } from "../contract/messages.js";

/** A frame for whoever is subscribed to a topic. */
export interface PushEvent {
  kind: "push";
  topic: string;
  event: string;
  users?: unknown;
  agents?: unknown;
}

/** A new text message, and the agents that it wakes now. */
export interface MessageEvent {
  kind: "message";
  seq: number;
  message: Message;
  wakes: string[];
}

/**
 * What every node hears after a commit, in one order. Events are plain JSON and are never changed once
 * published. They are not stored: whatever must survive belongs in a table.
 */
export type BusEvent =
  | PushEvent
  | MessageEvent
  /** The agent may work in the room again, and starts afresh with all that is unfinished there. */
  | { kind: "resumed"; agentId: string; roomId: string }
  /** Mentions that were held are due now. */
  | { kind: "released"; agentId: string; roomId: string }
  /** An attempt ended, so a retry may be due, and the room is free for the next turn. */
  | { kind: "turn_ended"; agentId: string; messageId: string; failed: boolean }
  /** The agent is reading its mentions up to `seq` over REST, so replaying them would double them. */
  | { kind: "polled"; agentId: string; roomId: string; seq: number; gotRetry?: boolean }
  /** The actor may no longer read the room, as of the room's `seq`. */
  | { kind: "left"; actorId: string; roomId: string; seq: number }
  /** The person moved their read marker in the room. */
  | { kind: "read"; actorId: string; roomId: string }
  /** Ends whatever is live under one credential or, without `credentialId`, as one actor. */
  | { kind: "revoked"; actorId: string; credentialId?: string }
  /** This node may have missed events, so nothing that it learned from them can be trusted. */
  | { kind: "gap" }
  | { kind: "superseded"; agentId: string; connectionId: string }
  | {
      kind: "activity";
      agentId: string;
      roomId: string;
      executionId: string;
      working: boolean;
      activity?: ActivityDetail;
    };

export function pushEvent<Name extends ChannelName, Event extends EventName<Name>>(
  channel: Name,
  id: string,
  event: Event,
  payloads: Payloads<Name, Event>,
): PushEvent {
  return { kind: "push", topic: `${channel}:${id}`, event, ...payloads };
}

type Listener = (event: BusEvent) => void;

/** Hands events to this node's listeners. */
export class EventFeed {
  readonly #listeners = new Set<Listener>();
  readonly #onFailure: (error: unknown) => void;

  constructor(onFailure: (error: unknown) => void) {
    this.#onFailure = onFailure;
  }

  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(event: BusEvent): void {
    for (const listener of this.#listeners) {
      try {
        listener(event);
      } catch (error) {
        // The write is committed, so a listener's fault must not reach its author.
        this.#onFailure(error);
      }
    }
  }
}
