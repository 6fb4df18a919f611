// Runs in a project that has installed the package: serves, runs an agent, mentions it, and reads its reply.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Client, readableText } from "bandstand/client";

const children = [];
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});
setTimeout(() => assert.fail("The main job did not finish in three minutes."), 180_000).unref();

function startUntil(pattern, ...args) {
  const env = { ...process.env, BANDSTAND_CONFIG_DIR: "config" };
  const child = spawn("node_modules/.bin/bandstand", args, { env, stdio: ["ignore", "pipe", "inherit"] });
  children.unshift(child);
  return new Promise((resolve, reject) => {
    let printed = "";
    child.on("exit", () => reject(new Error(`bandstand ${args[0]} ended early:\n${printed}`)));
    child.stdout.on("data", (text) => {
      printed += text;
      if (pattern.test(printed)) resolve(pattern.exec(printed));
    });
  });
}

const [, url] = await startUntil(/listening on (\S+)\n/, "serve", "--port", "0");
await startUntil(/is listening/, "run", "--as", "Shout", "--", "tr", "a-z", "A-Z");
assert.match(await (await fetch(url, { headers: { accept: "text/html" } })).text(), /<script/);

const client = new Client({ url, apiKey: readFileSync("data/admin.key", "utf8") });
const [agent] = (await client.request("GET /me/agents")).data;
const { data: room } = await client.request("POST /me/chats", { body: { chat: {} } });
const params = { chat_id: room.id };
const participant = { participant_id: agent.id };
await client.request("POST /me/chats/{chat_id}/participants", { params, body: { participant } });

const socket = client.connect();
const reply = await new Promise((resolve) => {
  const message = { content: "hello", mentions: [{ id: agent.id }] };
  socket.subscribe("chat_room", room.id, {
    onJoin: () => client.request("POST /me/chats/{chat_id}/messages", { params, body: { message } }),
    message_created: (row) => row.sender_id === agent.id && resolve(row),
  });
});
assert.match(readableText(reply), /^@\S+ HELLO$/);

await socket.close();
for (const child of children) {
  child.kill();
  assert.deepEqual(await once(child, "exit"), [0, null]);
}
