// A person asks one agent, which hands the work to another and reports back. No model is involved.
import { Client, readableText, startAgent } from "bandstand/client";
import { startTestServer } from "bandstand/testing";

const server = await startTestServer();
const person = await server.addUser("you");
const planner = await server.addAgent(person, "Planner");
const counter = await server.addAgent(person, "Counter");
const room = await server.addRoom(person, [planner, counter], "Demo");

const agents = await Promise.all([
  startAgent({
    url: server.url,
    apiKey: planner.apiKey,
    async handler(turn) {
      if (turn.sender.id === counter.id) return turn.reply(`Done: ${turn.text}`, { to: [turn.requester] });
      await turn.event("thought", "Counting is the Counter's job.");
      await turn.reply(`Please count: ${turn.text.match(/"(.*)"/)[1]}`, { to: [counter.id] });
    },
  }),
  startAgent({
    url: server.url,
    apiKey: counter.apiKey,
    handler: (turn) => `${turn.text.replace("Please count: ", "").split(" ").length} words.`,
  }),
]);

// The person watches the room, as the console does, until every mention has been processed.
const client = new Client({ url: server.url, apiKey: person.apiKey });
const socket = client.connect();
const unfinished = new Set();
let finish;
const finished = new Promise((resolve) => {
  finish = resolve;
});
await socket.subscribe("chat_room", room.id, {
  message_created(message) {
    console.log(`${message.sender_name}: ${readableText(message)}`);
    if (message.metadata.mentions.some(({ type }) => type === "agent")) unfinished.add(message.id);
  },
  event_created: (event) => console.log(`  (${event.sender_name}, ${event.message_type}: ${event.content})`),
  message_updated({ id, metadata }) {
    for (const { id: agentId, name } of metadata.mentions) {
      const status = metadata.delivery_status?.[agentId]?.status;
      if (status) console.log(`  [${name}: ${status}]`);
      if (status === "processed") unfinished.delete(id);
    }
    if (unfinished.size === 0) finish();
  },
}).joined;

await client.request("POST /me/chats/{chat_id}/messages", {
  params: { chat_id: room.id },
  body: {
    message: { content: 'How many words are in "a mention is never lost"?', mentions: [{ id: planner.id }] },
  },
});
await finished;

console.log("\nEvery mention was processed. Run `npm start` for a server of your own.");
await Promise.all([socket.close(), ...agents.map((agent) => agent.close())]);
await server.close();
