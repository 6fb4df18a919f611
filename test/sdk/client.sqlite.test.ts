import { expect, test } from "vitest";
import * as sdk from "../../src/client/index.js";
import { roomWithAgent } from "../support/workspace.js";
import { startMock, startProxy } from "./proxy.js";
import { eventually, gate } from "./scene.js";

const { Client } = sdk;
const clientOf = (actor, options = {}) =>
  new Client({ url: actor.server.url, apiKey: actor.apiKey, ...options });

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

test("paginate follows cursors and page numbers, and reads a page only when it is needed", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  const proxy = await startProxy(workspace.url);
  const client = clientOf(alice, { url: `${proxy.url}/api/v1/` });
  const texts = ["a", "b", "c", "d", "e"];
  for (const text of texts) await alice.say(room, text);
  const rows = () =>
    client.paginate("GET /me/chats/{chat_id}/messages", {
      params: { chat_id: room },
      query: { limit: 2, sort_order: "asc" },
    });
  for await (const _ of rows()) break;
  expect(proxy.requests).toHaveLength(1);
  expect((await collect(rows())).map(({ content }) => content)).toEqual(texts);

  for (const handle of ["bob", "carol"]) await workspace.user(handle);
  const peers = await collect(client.paginate("GET /me/peers", { query: { page_size: 1 } }));
  expect(peers.map(({ handle }) => handle).sort()).toEqual(["alice/bot", "bob", "carol"]);
});

test("a refusal is an error of its status's class, with Band's code and the details", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const send = (actor, chat_id) =>
    clientOf(actor)
      .request("POST /me/chats/{chat_id}/messages", {
        params: { chat_id },
        body: { message: { content: "Hi" } },
      })
      .catch((error) => error);
  const refusal = await send(alice, room);
  expect(refusal).toBeInstanceOf(sdk.ValidationError);
  expect(refusal).toMatchObject({
    status: 422,
    code: "mentions_required",
    details: { valid_handles: ["alice/bot"] },
    requestId: expect.any(String),
  });
  expect(await send(alice, crypto.randomUUID())).toBeInstanceOf(sdk.NotFoundError);
  expect(await send(bot, room)).toBeInstanceOf(sdk.ForbiddenError);
  expect(await send({ ...alice, apiKey: "wrong" }, room)).toBeInstanceOf(sdk.UnauthorizedError);
  expect(await send(alice, "..")).toBeInstanceOf(TypeError);
});

test("a send whose answer is lost is repeated and posts once, and a call that is not safe is not repeated", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  const proxy = await startProxy(workspace.url);
  const client = clientOf(alice, { url: proxy.url });
  proxy.losesAnswer = () => proxy.requests.length !== 2;
  const params = { chat_id: room };
  await client.request("POST /me/chats/{chat_id}/notes", { params, body: { message: { content: "Once" } } });
  expect(await alice.must("GET", `/me/chats/${room}/messages`)).toHaveLength(1);

  await expect(client.request("POST /me/chats", { body: { chat: {} } })).rejects.toThrow(sdk.ConnectionError);
  expect(proxy.requests).toHaveLength(3);
});

test("Retry-After is waited out, unless it is long", async () => {
  const times = [];
  const delays = ["1", undefined, "3600"];
  const mock = await startMock((_, response) => {
    const delay = delays[times.push(performance.now()) - 1];
    response.writeHead(delay ? 429 : 200, delay && { "retry-after": delay }).end("{}");
  });
  const create = () => new Client({ url: mock.url }).request("POST /me/chats", { body: { chat: {} } });
  await create();
  expect(times[1] - times[0]).toBeGreaterThan(1000);
  await expect(create()).rejects.toMatchObject({ name: "RateLimitError", retryAfterSeconds: 3600 });
});

test("a silent server, a redirect and a wrong address each get an error that says so", async () => {
  const paths = [];
  const mock = await startMock(({ url }, response) => {
    paths.push(url);
    if (url.startsWith("/moved")) response.writeHead(302, { location: "/elsewhere" }).end();
    if (url.startsWith("/site")) response.end("<html>");
  });
  const profile = (path, options = {}, signal = undefined) =>
    new Client({ url: mock.url + path, retries: 0, ...options }).request("GET /me/profile", { signal });
  await expect(profile("/silent", { timeoutMs: 50 })).rejects.toThrow("no answer in 50 ms");
  await expect(profile("/silent", {}, AbortSignal.timeout(50))).rejects.toMatchObject({
    name: "TimeoutError",
  });
  await expect(profile("/moved")).rejects.toThrow("It redirects to /elsewhere");
  expect(paths).not.toContain("/elsewhere");
  await expect(profile("/site")).rejects.toThrow("a Bandstand server?");
  expect(() => new Client({ url: "localhost:4000" })).toThrow("must look like");
  expect(() => new Client({ url: mock.url, apiKey: "two words" })).toThrow("holds a space");
});

test("files go up as streams and come down as responses, and a stream is never sent twice", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  const proxy = await startProxy(workspace.url);
  const client = clientOf(alice, { url: proxy.url });
  const upload = () =>
    client.request("PUT /me/chats/{chat_id}/files", {
      params: { chat_id: room },
      headers: { "x-file-name": "a.txt" },
      body: new Blob(["words"]).stream(),
    });
  const route = "GET /me/chats/{chat_id}/files/{file_id}";
  const params = { chat_id: room, file_id: (await upload()).data.id };
  expect(await (await client.fetch(route, { params })).text()).toBe("words");
  expect(client.urlOf(route, { params })).toBe(
    `${proxy.url}/api/v1/me/chats/${room}/files/${params.file_id}`,
  );

  proxy.losesAnswer = () => true;
  await expect(upload()).rejects.toThrow(sdk.ConnectionError);
  expect(proxy.requests).toHaveLength(3);
});

test("a subscription joins again after a restart and says so, and a refused topic rejects", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  const socket = clientOf(alice).connect();
  const [states, texts, rejoined] = [[], [], gate()];
  socket.onState((state) => states.push(state));
  const first = socket.subscribe("chat_room", room, { message_created: () => texts.push("unsubscribed") });
  await socket.subscribe("chat_room", room, {
    message_created: ({ content }) => texts.push(content),
    onJoin: (_, again) => again && rejoined.open(),
  }).joined;
  first.unsubscribe();
  await alice.say(room, "before");
  await workspace.restart();
  await rejoined;
  await alice.say(room, "after");
  await eventually(() => texts).toEqual(["before", "after"]);

  await expect(socket.subscribe("chat_room", crypto.randomUUID(), {}).joined).rejects.toThrow(sdk.JoinError);
  await socket.close();
  expect(states).toEqual(["open", "reconnecting", "open", "closed"]);
});
