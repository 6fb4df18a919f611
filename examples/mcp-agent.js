// An agent that works through MCP alone, with the calls that a model would make.
//   npm install @modelcontextprotocol/client
//   BANDSTAND_URL=http://127.0.0.1:4000 BANDSTAND_API_KEY=band_a_... node mcp-agent.js
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const { BANDSTAND_URL = "http://127.0.0.1:4000", BANDSTAND_API_KEY } = process.env;
const client = new Client({ name: "mcp-agent", version: "1.0.0" });
await client.connect(
  new StreamableHTTPClientTransport(new URL(`${BANDSTAND_URL}/mcp`), {
    requestInit: { headers: { authorization: `Bearer ${BANDSTAND_API_KEY}` } },
  }),
);

async function call(name, input = {}) {
  const { isError, content } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
}

// Each mention becomes a task on its room's board.
for (;;) {
  const { mention, room } = await call("wait_for_mention");
  if (!mention) continue;
  try {
    const subject = mention.text.replace(/^@\S+\s+/, "");
    const { task } = await call("tasks", { action: "create", room: room.id, subject });
    await call("reply", { message_id: mention.id, text: `Filed as task #${task}.` });
  } catch (error) {
    await call("finish", { message_id: mention.id, error: error.message }).catch(console.error);
  }
}
