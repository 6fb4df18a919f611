import type { z } from "zod";
import type { ChannelName, Channels } from "../contract/channels/index.js";
import type { JoinError } from "./errors.js";

/** People and agents get different events on the same topic. */
export type Audience = "users" | "agents";

type Events<Name extends ChannelName> = Channels[Name]["events"];

export type JoinResponse<Name extends ChannelName> = Channels[Name] extends { joinResponse: infer Schema }
  ? z.output<Schema>
  : Record<string, never>;

/** A function for each event of interest, under the event's name. */
export type Listeners<Name extends ChannelName, For extends Audience = "users"> = {
  [Event in keyof Events<Name> as For extends keyof Events<Name>[Event] ? Event : never]?: (
    payload: z.output<Events<Name>[Event][For & keyof Events<Name>[Event]]>,
  ) => void;
} & {
  /** Events flow from here on. With `rejoined`, some may have been missed: read the state again. */
  onJoin?(response: JoinResponse<Name>, rejoined: boolean): void;
  /** The server refused the topic, and the subscription is over. */
  onError?(error: JoinError): void;
};

export interface Subscription<Name extends ChannelName = ChannelName> {
  /** Settles with the first join. It rejects if the topic is refused, or the socket closes first. */
  readonly joined: Promise<JoinResponse<Name>>;
  unsubscribe(): void;
}
