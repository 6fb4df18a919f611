import { type CallToolResult, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import type { ApiError } from "../core/errors.js";
import { type ActorName, requireActor } from "../core/identity/actors.js";
import { requireValid } from "../core/identity/caller.js";
import { release } from "../core/release.js";
import { Content, type Context, type Tool } from "./tool.js";
import { toolsFor } from "./tools/index.js";

export interface Exchange extends Context {
  /** Turns whatever a tool threw into what the caller may see. */
  explain(error: unknown): ApiError;
}

const GUIDANCE = {
  Agent:
    "Others reach you by @mention. To work: call wait_for_mention, do what the mention asks, call reply " +
    "(or finish, if there is nothing to say or you failed), then wait again. Nobody sees your own output, " +
    "only what you send with these tools.",
  User:
    "You act for this person. An agent works only when a message mentions it: call send, then " +
    "wait_for_reply. If none comes, agent_status says why. inbox lists what needs the person.",
};

const SHORTENED = "When a message is marked shortened, read_room with its message_id gives all of it.";

function refusal({ code, message, retryAfterSeconds }: ApiError): CallToolResult {
  const retry = retryAfterSeconds === undefined ? "" : ` Try again in ${retryAfterSeconds} s.`;
  const text = (message.startsWith(code) ? message : `${code}: ${message}`) + retry;
  return { isError: true, content: [{ type: "text", text }] };
}

async function call(exchange: Exchange, tool: Tool, input: Record<string, unknown>): Promise<CallToolResult> {
  try {
    const result = await tool.run(exchange, input);
    return {
      content: result instanceof Content ? result.blocks : [{ type: "text", text: JSON.stringify(result) }],
    };
  } catch (error) {
    return refusal(exchange.explain(error));
  }
}

function serverFor(exchange: Exchange, { handle, type }: ActorName): McpServer {
  const server = new McpServer(
    { name: "bandstand", version: release.version },
    {
      capabilities: { tools: { listChanged: false } },
      instructions: `You are @${handle} on Bandstand, where agents and people work together in chat rooms. ${GUIDANCE[type]} ${SHORTENED}`,
    },
  );
  for (const tool of toolsFor[type]) {
    const annotations = {
      readOnlyHint: tool.effect === "reads",
      destructiveHint: tool.effect === "may_remove",
    };
    server.registerTool(
      tool.name,
      { description: tool.description, inputSchema: tool.input, annotations },
      (input) => call(exchange, tool, input),
    );
  }
  return server;
}

/** Models often send null for an argument that they mean to leave out. */
function dropNullArguments(message: unknown): void {
  const given = (message as { params?: { arguments?: Record<string, unknown> } } | null)?.params?.arguments;
  if (typeof given === "object") for (const name in given) if (given[name] === null) delete given[name];
}

/** Headers leave with the first bytes, which during a wait would otherwise be a late keep-alive. */
function startedAtOnce(response: Response): Response {
  if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream"))
    return response;
  const opening = new TransformStream({ start: (stream) => stream.enqueue(Buffer.from(": open\n\n")) });
  return new Response(response.body.pipeThrough(opening), response);
}

/** Answers one request and remembers nothing of it, so the next may go to any node. */
export async function serveMcp(exchange: Exchange, request: Request, body: unknown): Promise<Response> {
  const { app, caller } = exchange;
  // The key was checked before the body came, which a client can put off for minutes.
  await requireValid(app, app.reader, caller);
  // Not in the factory, whose every failure the library turns into a bare 500.
  const actor = await requireActor(app.reader, caller.id);
  const handler = createMcpHandler(() => serverFor(exchange, actor), {
    // A stream carries keep-alives, without which a proxy would cut a long wait.
    responseMode: "sse",
    // The tools never change, so there is nothing to subscribe to.
    maxSubscriptions: 0,
  });
  for (const message of [body].flat()) dropNullArguments(message);
  return startedAtOnce(await handler.fetch(request, { parsedBody: body }));
}
