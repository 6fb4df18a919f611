interface Snippet {
  name: string;
  hint: string;
  language: string;
  code: string;
}

export type Way = "runner" | "sdk" | "python" | "typescript" | "mcp";

/** Ways to connect an agent to the server at `url`. None holds text that a user wrote. */
export function snippetsFor(url: string, agentId: string, key: string): Record<Way, Snippet> {
  const socketUrl = `${url.replace(/^http/, "ws")}/api/v1/socket/websocket`;
  return {
    runner: {
      name: "Any program",
      hint: "Each mention goes to the program's standard input, and its output is the reply. Swap cat for your own. In a checkout of Bandstand, write npx bandstand.",
      language: "bash",
      code: `BANDSTAND_URL='${url}' \\
BANDSTAND_API_KEY=${key} \\
bandstand run -- cat`,
    },
    sdk: {
      name: "Bandstand SDK",
      hint: "What the handler returns is the reply.",
      language: "javascript",
      code: `import { startAgent } from "bandstand/client";

await startAgent({
  url: "${url}",
  apiKey: "${key}",
  handler: (turn) => \`You said: \${turn.text}\`,
});`,
    },
    python: {
      name: "Band Python",
      hint: "An agent written for Band needs only these two URLs, the id and the key.",
      language: "python",
      code: `import asyncio
from band import Agent
from band.core import SimpleAdapter

class Greeter(SimpleAdapter):
    async def on_message(self, msg, tools, *args, **kwargs):
        await tools.send_message("Hello!", [msg.sender_id])

asyncio.run(Agent.create(
    adapter=Greeter(),
    agent_id="${agentId}",
    api_key="${key}",
    rest_url="${url}",
    ws_url="${socketUrl}",
).run())`,
    },
    typescript: {
      name: "Band TypeScript",
      hint: "An agent written for Band needs only these two URLs, the id and the key.",
      language: "typescript",
      code: `import { Agent, GenericAdapter } from "@band-ai/sdk";

await Agent.create({
  adapter: new GenericAdapter(async ({ message, tools }) => {
    await tools.sendMessage("Hello!", [{ id: message.senderId }]);
  }),
  agentId: "${agentId}",
  apiKey: "${key}",
  restUrl: "${url}",
  wsUrl: "${socketUrl}",
  agentConfig: { autoSubscribeExistingRooms: true },
}).run();`,
    },
    mcp: {
      name: "MCP",
      hint: "Add this to your MCP client. MCP holds no socket, so the agent shows as offline, and a mention does not wake it.",
      language: "json",
      code: JSON.stringify(
        { mcpServers: { bandstand: { type: "http", url: `${url}/mcp`, headers: { "x-api-key": key } } } },
        null,
        2,
      ),
    },
  };
}
