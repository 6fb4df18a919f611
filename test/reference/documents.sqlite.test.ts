import { Parser } from "@asyncapi/parser";
import { validate } from "@readme/openapi-parser";
import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { channels } from "../../src/contract/channels/index.js";
import { addressOf } from "../../src/contract/route.js";
import { routes } from "../../src/contract/routes/index.js";
import { roomWithAgent, startWorkspace } from "../support/workspace.js";

const addresses = Object.entries(routes).flatMap(([key, spec]) => {
  const { method, paths } = addressOf(key, spec);
  return paths.map((path) => `${method} ${path}`);
});

/** Tests a value against one of a document's schemas, as a tool that had only the document would. */
const checker = (Dialect, document) => (schema, value) =>
  addFormats(new Dialect({ strict: false })).validate({ ...schema, components: document.components }, value);

test("/openapi.json is valid OpenAPI 3.1, and has every route under an id of its own", async () => {
  const workspace = await startWorkspace({ publicUrl: "https://chat.example" });
  const { body: document } = await workspace.request("/openapi.json");
  expect(await validate(structuredClone(document))).toMatchObject({ valid: true, warnings: [] });
  expect(document).toMatchObject({ openapi: "3.1.0", servers: [{ url: "https://chat.example" }] });
  const operations = Object.entries(document.paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, { operationId }]) => [`${method.toUpperCase()} ${path}`, operationId]),
  );
  expect(operations.map(([address]) => address).sort()).toEqual(addresses.toSorted());
  expect(new Set(operations.map(([, id]) => id)).size).toBe(addresses.length);
});

test("the OpenAPI schemas take real requests and replies, and refuse broken ones", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const { body: document } = await workspace.request("/openapi.json");
  const fits = checker(Ajv2020, document);
  const schemaOf = ({ content }) => content["application/json"].schema;
  const { get, post } = document.paths["/api/v1/me/chats/{chat_id}/messages"];

  const message = { content: "Hello", mentions: [{ id: bot.id }] };
  expect(fits(schemaOf(post.requestBody), { message })).toBe(true);
  expect(fits(schemaOf(post.requestBody), { message: { ...message, content: 7 } })).toBe(false);
  const sent = await alice.post(`/me/chats/${room}/messages`, { message });
  expect(fits(schemaOf(post.responses[201]), sent.body)).toBe(true);

  const history = (await alice.get(`/me/chats/${room}/messages?include=system`)).body;
  expect(fits(schemaOf(get.responses[200]), { ...history, added_later: true })).toBe(true);
  expect(fits(schemaOf(get.responses[200]), { ...history, data: [{ id: sent.data.id }] })).toBe(false);
  expect(fits(schemaOf(get.responses.default), (await bot.get("/me/chats")).body)).toBe(true);

  expect(document.paths["/api/v1/me/agents"].get.parameters).toEqual(
    expect.arrayContaining([
      { name: "is_external", in: "query", required: false, schema: { type: "boolean" } },
      expect.objectContaining({ name: "sort", required: false }),
    ]),
  );
  expect([post.security, document.paths["/health"].get.security]).toEqual([
    [{ userKey: [] }, { userToken: [] }],
    [],
  ]);
});

test("/asyncapi.json is valid AsyncAPI 3, and has every topic and event", async () => {
  const workspace = await startWorkspace({ publicUrl: "https://chat.example" });
  const { body } = await workspace.request("/asyncapi.json");
  const { document, diagnostics } = await new Parser().parse(body);
  const problems = diagnostics.filter(({ severity }) => severity < 2);
  expect(problems.map(({ path, message }) => `${path.join("/")}: ${message}`)).toEqual([]);
  expect(document.servers()[0].url()).toBe("wss://chat.example/api/v1/socket/websocket");
  for (const [name, { events }] of Object.entries(channels)) {
    const described = Object.values(body.channels[name].messages).map((message) => message.name);
    expect(described, name).toEqual(expect.arrayContaining(Object.keys(events)));
  }
});

test("the AsyncAPI schemas take real frames, each for its own audience", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const { body: document } = await workspace.request("/asyncapi.json");
  const { messages } = document.channels.chat_room;
  const fits = (id, frame) => checker(Ajv, document)(messages[id].payload, frame);
  const sockets = [await alice.listen(`chat_room:${room}`), await bot.listen(`chat_room:${room}`)];
  await alice.say(room, "Hello", bot);
  const [toPerson, toAgent] = await Promise.all(
    sockets.map((socket) => socket.frame((frame) => frame[3] === "message_created")),
  );
  expect(fits("phx_reply", sockets[0].frames[0])).toBe(true);
  expect([fits("message_created_to_people", toPerson), fits("message_created_to_agents", toAgent)]).toEqual([
    true,
    true,
  ]);
  expect([fits("message_created_to_people", toAgent), fits("message_updated_to_people", toPerson)]).toEqual([
    false,
    false,
  ]);
});

test("/docs shows every route and event, loads nothing else, and has no dead link", async () => {
  const workspace = await startWorkspace({ publicUrl: "https://chat.example/<b>" });
  const { status, bytes, headers } = await workspace.request("/docs");
  const page = String(bytes);
  expect([status, headers.get("content-type")]).toEqual([200, "text/html; charset=utf-8"]);
  const text = page.replace(/<[^>]+>/g, "");
  const events = Object.values(channels).flatMap(({ events }) => Object.keys(events));
  expect([...addresses, ...events].filter((name) => !text.includes(name))).toEqual([]);
  expect(page).not.toMatch(/<script|\bsrc=|url\(|@import|undefined|\[object|example\/<b>/);

  const ids = [...page.matchAll(/ id="([^"]+)"/g)].map(([, id]) => `#${id}`);
  expect(new Set(ids).size).toBe(ids.length);
  const elsewhere = [...page.matchAll(/href="([^"]+)"/g)]
    .map(([, href]) => href)
    .filter((href) => !ids.includes(href));
  expect(elsewhere).toEqual(["data:,", "/openapi.json", "/asyncapi.json"]);
});
