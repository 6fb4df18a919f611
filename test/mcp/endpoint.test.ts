import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";
import { connectMcp, mcpScene } from "./client.js";

const namesOf = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

const usualHeaders = { "content-type": "application/json", accept: "application/json, text/event-stream" };

function post({ url }, headers, body = { jsonrpc: "2.0", id: 1, method: "tools/list" }) {
  return fetch(`${url}/mcp`, {
    method: "POST",
    headers: { ...usualHeaders, ...headers },
    body: JSON.stringify(body),
  });
}

test("the kind of key decides the tools and the instructions", async () => {
  const { person, agent } = await mcpScene();
  const shared = [
    "read_room",
    "search",
    "list_rooms",
    "list_people",
    "manage_room",
    "contacts",
    "tasks",
    "files",
    "memories",
  ];
  expect(await namesOf(agent)).toEqual(["wait_for_mention", "reply", "finish", "send", ...shared]);
  expect(await namesOf(person)).toEqual([
    "send",
    "wait_for_reply",
    "inbox",
    "agent_status",
    "control_agents",
    ...shared,
  ]);
  expect(agent.client.getInstructions()).toMatch(/^You are @alice\/bot .*wait_for_mention/);
  expect(person.client.getInstructions()).toMatch(/^You are @alice .*wait_for_reply/);
  await expect(agent.call("inbox")).rejects.toThrow(/inbox/);
});

test("the tool list is small, and uses no schema form that model APIs refuse", async () => {
  const { person, agent } = await mcpScene();
  for (const { client } of [person, agent]) {
    const listed = JSON.stringify((await client.listTools()).tools);
    expect(listed.length).toBeLessThan(14_000);
    expect(listed).not.toMatch(/"(anyOf|oneOf|allOf|\$ref)"/);
  }
});

test.each(["legacy", "auto"])("a bearer key works, with %s version negotiation", async (mode) => {
  const { bot, room } = await roomWithAgent();
  const headers = { authorization: `Bearer ${bot.apiKey}` };
  const { use } = await connectMcp(bot, { headers, versionNegotiation: { mode } });
  expect((await use("list_rooms")).rooms).toMatchObject([{ id: room }]);
});

test("no key, a wrong key and a foreign page are refused", async () => {
  const { workspace, bot } = await roomWithAgent();
  const key = { "x-api-key": bot.apiKey };
  expect((await post(workspace, {})).status).toBe(401);
  expect((await post(workspace, { "x-api-key": "band_a_wrong" })).status).toBe(401);
  expect((await post(workspace, { ...key, origin: "https://pages.example" })).status).toBe(403);
  expect((await post(workspace, key)).status).toBe(200);
});

test.each([
  ["POST", "/rotate-key"],
  ["DELETE", "?force=true"],
])("a call whose key ends by %s %s before its body arrives is refused", async (method, suffix) => {
  const { workspace, alice, bot } = await roomWithAgent();
  const call = request(`${workspace.url}/mcp`, {
    method: "POST",
    headers: { ...usualHeaders, "x-api-key": bot.apiKey, expect: "100-continue" },
  });
  const answered = once(call, "response");
  await once(call, "continue");
  // By the end of a later request with the same key, the first has been let in.
  await bot.must("GET", "/agent/me");
  await alice.must(method, `/me/agents/${bot.id}${suffix}`);

  call.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "list_rooms" } }));

  expect((await answered)[0].resume().statusCode).toBe(401);
});

test("each call of a batch counts against the rate limit", async () => {
  const { workspace, bot } = await roomWithAgent({ rateLimit: 2 });
  const batch = Array.from({ length: 20 }, (_, id) => ({ jsonrpc: "2.0", id, method: "tools/list" }));
  expect((await post(workspace, { "x-api-key": bot.apiKey }, batch)).status).toBe(429);
});

test("bad arguments are named, and change nothing", async () => {
  const { person } = await mcpScene();
  expect(await person.refusal("send", { room: "Launch", message: "Hi" })).toMatch(/text.*message/s);
  expect(await person.refusal("send", { room: "Launch", text: "x".repeat(100_001) })).toContain("100000");
  expect(await person.refusal("manage_room", { action: "add", room: "Launch" })).toContain(
    'needs the argument "who"',
  );
  expect(await person.refusal("read_room", { room: "Lunch" })).toContain('Your latest rooms: "Launch"');
  expect((await person.use("read_room", { room: "Launch" })).messages).toEqual([]);
});

test("an optional argument that a model sends as null is taken as left out", async () => {
  const { person } = await mcpScene();
  const sent = await person.use("send", { room: "Launch", text: "Hi", to: null, kind: null, file_ids: null });
  expect(sent.notified).toEqual(["@alice/bot"]);
});

test("a client carries on after the server restarts", async () => {
  const { workspace, agent } = await mcpScene();
  await workspace.restart();
  expect((await agent.use("list_rooms")).rooms).toMatchObject([{ title: "Launch" }]);
});
