import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import { jetstream, jetstreamManager, StorageType } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { composeMessage, parseDraft } from "./message.js";
import { type Member, membersOf, readRoster } from "./roster.js";

type Reply = [status: number, body: object];

const ROUTE = /^\/api\/v1\/agent\/chats\/([\w-]+)\/messages(?:\/([\w-]+)\/(processing|processed))?$/;

const [port, rosterPath, natsPort] = process.argv.slice(2);
if (!port || !rosterPath || !natsPort) throw new Error("Usage: nats-gateway PORT ROSTER NATS_PORT");

const rooms = readRoster(rosterPath);
const membersByKey = new Map(rooms.flatMap(membersOf).map((member) => [member.apiKey, member]));
const memberIdsByRoom = new Map(rooms.map((room) => [room.id, new Set(membersOf(room).map(({ id }) => id))]));

const nats = await connect({
  servers: `127.0.0.1:${natsPort}`,
  user: "gateway",
  pass: process.env.GATEWAY_PASSWORD ?? "",
  // The client otherwise captures a stack trace for every request.
  noAsyncTraces: true,
});
const stream = jetstream(nats);
const manager = await jetstreamManager(nats);
await manager.streams.add({
  name: "rooms",
  subjects: ["store.>"],
  storage: StorageType.File,
  // Subscribers hear of a message only once the stream has it.
  republish: { src: "store.>", dest: "rooms.>" },
});

async function sendMessage(sender: Member, roomId: string, body: unknown): Promise<Reply> {
  const draft = parseDraft(body);
  if (!draft?.mentionedIds.every((id) => memberIdsByRoom.get(roomId)?.has(id))) {
    return [422, { error: "validation_error" }];
  }
  const message = composeMessage(randomUUID(), roomId, sender, draft);
  const payload = Buffer.from(JSON.stringify(message));
  await stream.publish(`store.${roomId}.message_created`, payload);
  for (const id of draft.mentionedIds) nats.publish(`agents.${id}.message_created`, payload);
  return [201, { data: { id: message.id, success: true } }];
}

async function appendStatus(agent: Member, roomId: string, id: string, status: string): Promise<Reply> {
  const payload = Buffer.from(JSON.stringify({ id, agent_id: agent.id, status }));
  await stream.publish(`store.${roomId}.message_updated`, payload);
  return [200, { data: { id, status, success: true } }];
}

function readJson(request: IncomingMessage): Promise<unknown> {
  return new Promise<string>((resolve, reject) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk: Buffer) => chunks.push(chunk));
    request.on("end", () => resolve(Buffer.concat(chunks).toString()));
    request.on("error", reject);
  }).then(JSON.parse);
}

async function route(request: IncomingMessage): Promise<Reply> {
  if (request.url === "/health") return [200, { status: "ok" }];
  const member = membersByKey.get(String(request.headers["x-api-key"]));
  if (!member) return [401, { error: "unauthorized" }];
  const [, roomId, messageId, status] = ROUTE.exec(request.url ?? "") ?? [];
  if (request.method !== "POST" || !roomId || !memberIdsByRoom.get(roomId)?.has(member.id)) {
    return [404, { error: "not_found" }];
  }
  return messageId && status
    ? appendStatus(member, roomId, messageId, status)
    : sendMessage(member, roomId, await readJson(request));
}

createServer({ keepAliveTimeout: 72_000 }, async (request, response) => {
  const [status, body] = await route(request).catch(
    (error): Reply => [error instanceof SyntaxError ? 400 : 500, { error: String(error) }],
  );
  const json = JSON.stringify(body);
  response.writeHead(status, {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(json),
  });
  response.end(json);
}).listen(Number(port), "127.0.0.1");
