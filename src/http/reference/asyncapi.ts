import { z } from "zod";
import { SOCKET_PATH } from "../../contract/channel.js";
import { NoPayload, replyPayload } from "../../contract/replies.js";
import { release } from "../../core/release.js";
import { Ref } from "../../realtime/frames.js";
import { Schemas } from "./schemas.js";
import { SOCKET_INTRODUCTION, type Topic, topics } from "./topics.js";

const credentials = {
  keyInQuery: { type: "httpApiKey", in: "query", name: "api_key" },
  keyInHeader: { type: "httpApiKey", in: "header", name: "X-API-Key" },
  tokenInQuery: { type: "httpApiKey", in: "query", name: "token" },
  tokenInHeader: { type: "httpApiKey", in: "header", name: "X-Auth-Token" },
};

const UpgradeQuery = z.object({
  vsn: z.literal("2.0.0"),
  agent_id: z.guid().optional().describe("With its owner's credential, connect as this agent."),
  on_conflict: z
    .enum(["supersede", "reject"])
    .optional()
    .describe("Whether an agent's new socket evicts its older one, which is the default, or is refused."),
});

interface Channel {
  address: string;
  summary: string;
  description?: string;
  parameters?: object;
  /** Each by its id. */
  messages: Record<string, { event: string; summary: string; payload: z.ZodType }>;
}

const reply = (joinResponse?: z.ZodType): Channel["messages"][string] => ({
  event: "phx_reply",
  summary: "Answers the frame with the same ref",
  payload: replyPayload(joinResponse),
});

const heartbeats: Channel = {
  address: "phoenix",
  summary: "Keeps the socket open",
  messages: {
    heartbeat: { event: "heartbeat", summary: "Send one every 30 seconds", payload: NoPayload },
    phx_reply: reply(),
  },
};

function channelOf({ address, summary, parameter, whoMayJoin, joinResponse, pushes }: Topic): Channel {
  return {
    address,
    summary,
    description: whoMayJoin,
    parameters: { [parameter]: { description: "A UUID, in lower case." } },
    messages: {
      phx_join: { event: "phx_join", summary: "Subscribe", payload: NoPayload },
      phx_leave: { event: "phx_leave", summary: "Unsubscribe", payload: NoPayload },
      phx_reply: reply(joinResponse),
      phx_close: { event: "phx_close", summary: "Follows a leave or a second join", payload: NoPayload },
      ...Object.fromEntries(pushes.map((push) => [`${push.event}_to_${push.audience}`, push])),
    },
  };
}

/** As AsyncAPI has it, the actions are the server's: it receives requests and sends pushes. */
function operationsOn(name: string, { messages }: Channel): [string, object][] {
  const channel = { $ref: `#/channels/${name}` };
  const refer = (id: string): object[] => [{ $ref: `${channel.$ref}/messages/${id}` }];
  const answered = { action: "receive", reply: { channel, messages: refer("phx_reply") } };
  return Object.entries(messages)
    .filter(([id]) => id !== "phx_reply")
    .map(([id, { summary }]) => [
      `${name}_${id}`,
      {
        ...(["phx_join", "phx_leave", "heartbeat"].includes(id) ? answered : { action: "send" }),
        summary,
        channel,
        messages: refer(id),
      },
    ]);
}

function describeChannel({ messages, ...channel }: Channel, schemas: Schemas): object {
  const frames = Object.entries(messages).map(([id, { event, summary, payload }]) => {
    const frame = z.tuple([Ref, Ref, z.string(), z.literal(event), payload]);
    return [id, { name: event, summary, payload: schemas.convert(frame) }];
  });
  const ws = { method: "GET", query: schemas.convert(UpgradeQuery) };
  return { ...channel, bindings: { ws }, messages: Object.fromEntries(frames) };
}

export function describeSocket(publicUrl: string): object {
  // AsyncAPI's schemas extend draft 7, where OpenAPI's extend 2020-12.
  const schemas = new Schemas("draft-7");
  const { host, protocol, pathname } = new URL(publicUrl + SOCKET_PATH);
  const security = Object.keys(credentials).map((name) => ({ $ref: `#/components/securitySchemes/${name}` }));
  const channels: [string, Channel][] = [
    ["phoenix", heartbeats],
    ...topics.map((topic): [string, Channel] => [topic.name, channelOf(topic)]),
  ];
  return {
    asyncapi: "3.0.0",
    info: { title: "Bandstand socket API", version: release.version, description: SOCKET_INTRODUCTION },
    defaultContentType: "application/json",
    servers: { bandstand: { host, pathname, protocol: protocol === "https:" ? "wss" : "ws", security } },
    channels: Object.fromEntries(
      channels.map(([name, channel]) => [name, describeChannel(channel, schemas)]),
    ),
    operations: Object.fromEntries(channels.flatMap(([name, channel]) => operationsOn(name, channel))),
    components: { schemas: schemas.named, securitySchemes: credentials },
  };
}
