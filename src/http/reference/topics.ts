import type { z } from "zod";
import type { ChannelSpec, EventSpec } from "../../contract/channel.js";
import { channels } from "../../contract/channels/index.js";

export const SOCKET_INTRODUCTION =
  "The socket speaks Phoenix Channels V2, and only pushes: every change goes through the REST API. Connect with `vsn=2.0.0` and `api_key` or `token`. A frame is the JSON array `[join_ref, ref, topic, event, payload]`. Send `phx_join` for each topic, and a `heartbeat` on the topic `phoenix` every 30 seconds.";

/** One shape of an event. Where people and agents get different payloads, the event has two. */
export interface Push {
  event: string;
  summary: string;
  audience: "everyone" | "people" | "agents";
  payload: z.ZodType;
}

export interface Topic extends Pick<ChannelSpec, "summary" | "joinResponse"> {
  name: string;
  /** As in `chat_room:{roomId}`. */
  address: string;
  parameter: string;
  whoMayJoin: string;
  pushes: Push[];
}

const joiners: Record<ChannelSpec["scope"], string> = {
  room: "For the room's participants.",
  agent: "For that agent's own socket.",
  user: "For that person's own sockets.",
};

function pushesOf([event, { summary, users, agents }]: [string, EventSpec]): Push[] {
  const shapes = users === agents ? { everyone: users } : { people: users, agents };
  return Object.entries(shapes).flatMap(([audience, payload]) =>
    payload ? { event, summary, audience: audience as Push["audience"], payload } : [],
  );
}

export const topics: Topic[] = Object.entries<ChannelSpec>(channels).map(([name, spec]) => ({
  name,
  address: `${name}:{${spec.scope}Id}`,
  parameter: `${spec.scope}Id`,
  summary: spec.summary,
  whoMayJoin: joiners[spec.scope],
  joinResponse: spec.joinResponse,
  pushes: Object.entries(spec.events).flatMap(pushesOf),
}));
