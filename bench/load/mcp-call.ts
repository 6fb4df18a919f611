import type { Member } from "../peers/roster.js";
import { HOST } from "../system/server-process.js";

/** Calls one MCP tool, and resolves to its result. Rejects if the tool refuses. */
export async function callTool<Result>(
  port: number,
  caller: Member,
  name: string,
  input: object,
): Promise<Result> {
  const response = await fetch(`http://${HOST}:${port}/mcp`, {
    method: "POST",
    headers: {
      "x-api-key": caller.apiKey,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
  });
  const stream = await response.text();
  const { result } = JSON.parse(/^data: (.*)$/m.exec(stream)?.[1] ?? "{}");
  if (!result || result.isError) throw new Error(`${name}: ${stream}`);
  return JSON.parse(result.content[0].text);
}
