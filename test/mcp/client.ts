import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

/** The official client with an actor's key. On a cluster its requests go to each node in turn. */
export async function connectMcp(actor, { headers = { "x-api-key": actor.apiKey }, ...options } = {}) {
  const { server } = actor;
  const client = new Client({ name: "tests", version: "1" }, options);
  const transport = new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), {
    requestInit: { headers },
    fetch: (_, init) => fetch(`${server.nextUrl("request")}/mcp`, init),
  });
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function call(name, input = {}) {
    const result = await client.callTool({ name, arguments: input });
    await server.settle();
    return result;
  }

  return {
    client,
    call,
    /** The JSON of a call that must succeed. */
    async use(name, input?) {
      const { isError, content } = await call(name, input);
      expect(isError, content[0].text).toBeFalsy();
      return JSON.parse(content[0].text);
    },
    /** The text of a call that must be refused. */
    async refusal(name, input?) {
      const { isError, content } = await call(name, input);
      expect(isError, content[0].text).toBe(true);
      return content[0].text;
    },
  };
}

/** `alice` and her `bot` in the room "Launch", each with an MCP client. */
export async function mcpScene(settings?) {
  const scene = await roomWithAgent(settings);
  await scene.alice.must("PATCH", `/me/chats/${scene.room}`, { chat: { title: "Launch" } });
  return { ...scene, person: await connectMcp(scene.alice), agent: await connectMcp(scene.bot) };
}

export const NOW = { wait_seconds: 0 };
