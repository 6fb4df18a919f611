import { createServer } from "node:http";
import express from "express";
import { Server } from "socket.io";
import { uuidv7 } from "uuidv7";
import { composeMessage, parseDraft, type Sender } from "./message.js";
import { readRoster } from "./roster.js";
import { openStore } from "./socketio-store.js";

const [port, rosterPath, databasePath] = process.argv.slice(2);
if (!port || !rosterPath || !databasePath) throw new Error("Usage: socketio-server PORT ROSTER DATABASE");

const store = openStore(databasePath, readRoster(rosterPath));
const app = express().disable("etag").disable("x-powered-by");
const server = createServer({ keepAliveTimeout: 72_000 }, app);
const io = new Server(server, { transports: ["websocket"], serveClient: false });

// Socket.IO's own advice for saving memory: it keeps each socket's upgrade request otherwise.
io.engine.on("connection", (connection) => {
  connection.request = null;
});

io.use((socket, next) => {
  socket.data.account = store.findAccount(String(socket.handshake.auth.apiKey));
  next(socket.data.account ? undefined : new Error("unauthorized"));
});

io.on("connection", (socket) => {
  socket.on("join", (roomId: string, reply: (status: string) => void) => {
    const account: Sender = socket.data.account;
    if (!store.isMember(roomId, account.id)) return reply("unauthorized");
    socket.join(account.kind === "agent" ? `${roomId}:${account.id}` : roomId);
    reply("ok");
  });
});

const roomRoutes = express.Router({ mergeParams: true });

roomRoutes.use((request: express.Request<{ roomId: string }>, response, next) => {
  const account = store.findAccount(request.get("x-api-key") ?? "");
  if (!account) return response.status(401).json({ error: "unauthorized" });
  const { roomId } = request.params;
  if (!store.isMember(roomId, account.id)) return response.status(404).json({ error: "not_found" });
  Object.assign(response.locals, { account, roomId });
  return next();
});

roomRoutes.post("/messages", express.json(), (request, response) => {
  const { account, roomId } = response.locals;
  const draft = parseDraft(request.body);
  if (!draft?.mentionedIds.every((id) => store.isMember(roomId, id))) {
    return response.status(422).json({ error: "validation_error" });
  }
  const message = composeMessage(uuidv7(), roomId, account, draft);
  store.saveMessage(message);
  io.to([roomId, ...draft.mentionedIds.map((id) => `${roomId}:${id}`)]).emit("message_created", message);
  return response.status(201).json({ data: { id: message.id, success: true } });
});

for (const status of ["processing", "processed"] as const) {
  roomRoutes.post(`/messages/:id/${status}`, (request, response) => {
    const { account, roomId } = response.locals;
    const { id } = request.params;
    if (!store.setStatus(status, id, account.id, roomId)) {
      return response.status(422).json({ error: "validation_error" });
    }
    io.to(roomId).emit("message_updated", { id, agent_id: account.id, status });
    return response.json({ data: { id, status, success: true } });
  });
}

app.use("/api/v1/agent/chats/:roomId", roomRoutes);
app.get("/health", (_request, response) => response.json({ status: "ok" }));
server.listen(Number(port), "127.0.0.1");
