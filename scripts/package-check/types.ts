// Compiled in a project that has installed the package. Each expected error shows that a type is not `any`.
import { Client, startAgent } from "bandstand/client";
import { startTestServer } from "bandstand/testing";

const server = await startTestServer({ rateLimit: 0 });
const owner = await server.addUser("owner");
// @ts-expect-error
await startTestServer({ port: "any" });

const client = new Client({ url: server.url, apiKey: owner.apiKey });
const { data: room } = await client.request("POST /me/chats", { body: { chat: { title: "Launch" } } });
// @ts-expect-error
room.title.toFixed();
// @ts-expect-error
await client.request("GET /me/chats/{chat_id}/messages");

client.connect().subscribe("chat_room", room.id, {
  // @ts-expect-error
  message_created: (message) => message.absent,
});

await startAgent({ apiKey: "", handler: (turn) => turn.reply(turn.text.trim()) });
// @ts-expect-error
await startAgent({ apiKey: "", handler: (turn) => turn.reply(1) });
