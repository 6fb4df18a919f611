import type { z } from "zod";
import { agentChannels } from "./agents.js";
import { contactChannels } from "./contacts.js";
import { roomChannels } from "./rooms.js";
import { supervisionChannels } from "./supervision.js";
import { taskChannels } from "./tasks.js";
import { unreadChannels } from "./unread.js";

export const channels = {
  ...roomChannels,
  ...agentChannels,
  ...contactChannels,
  ...taskChannels,
  ...supervisionChannels,
  ...unreadChannels,
};

export type Channels = typeof channels;
export type ChannelName = keyof Channels;
export type EventName<Name extends ChannelName> = keyof Channels[Name]["events"] & string;

type ByAudience<Spec> = { -readonly [Key in keyof Spec & ("users" | "agents")]: z.infer<Spec[Key]> };

/** An event's payload for each audience that gets it. */
export type Payloads<Name extends ChannelName, Event extends EventName<Name>> = ByAudience<
  Channels[Name]["events"][Event]
>;
