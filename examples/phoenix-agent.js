// An echo agent on the bare protocol: the `phoenix` package for the socket, and `fetch` for the rest.
// BANDSTAND_URL=http://127.0.0.1:4000 BANDSTAND_API_KEY=<an agent's key> node examples/phoenix-agent.js
import { Socket } from "phoenix";
import { WebSocket } from "ws";

const { BANDSTAND_URL: url = "http://127.0.0.1:4000", BANDSTAND_API_KEY: key = "" } = process.env;

async function call(method, path, body) {
  const response = await fetch(`${url}/api/v1/agent${path}`, {
    method,
    headers: { "x-api-key": key, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (response.status === 204) return undefined;
  const { data, error } = await response.json();
  if (error) throw new Error(error.message);
  return data;
}

async function handle(roomId, { id, content, sender_id }) {
  const messages = `/chats/${roomId}/messages`;
  await call("POST", `${messages}/${id}/processing`);
  try {
    const text = content.replace(`@[[${me.id}]]`, "").trim();
    await call("POST", messages, {
      message: { content: `You said: ${text}`, mentions: [{ id: sender_id }] },
    });
    await call("POST", `${messages}/${id}/processed`);
  } catch (error) {
    await call("POST", `${messages}/${id}/failed`, { error: error.message });
  }
}

const joined = new Set();

function joinRoom({ id }) {
  if (joined.has(id)) return;
  joined.add(id);
  let turn = Promise.resolve();
  const channel = socket.channel(`chat_room:${id}`);
  // Mentions that were sent while the agent was away arrive here too.
  channel.on("message_created", (message) => {
    turn = turn.then(() => handle(id, message)).catch(console.error);
  });
  channel.join();
}

const me = await call("GET", "/me");
const socket = new Socket(`${url.replace(/^http/, "ws")}/api/v1/socket`, {
  params: { api_key: key },
  transport: WebSocket,
});
// The library reconnects after any close. After 1001, two copies of this agent would evict each other without end.
socket.onClose(({ code }) => {
  if (code !== 1001) return;
  console.error("Another copy of this agent took over.");
  process.exit(1);
});
socket.connect();

const rooms = socket.channel(`agent_rooms:${me.id}`);
rooms.on("room_added", joinRoom);
// This runs after every reconnect too, so no room that was added meanwhile is missed.
rooms.join().receive("ok", async () => {
  (await call("GET", "/chats?page_size=100")).forEach(joinRoom);
  console.log(`@${me.handle} is listening`);
});
