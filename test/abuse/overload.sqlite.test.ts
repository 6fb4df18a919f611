import { expect, test, vi } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { Actor } from "../support/actor.js";
import { request } from "../support/http.js";
import { head, stalledClient } from "../support/raw-http.js";
import { times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";
import { serverToHoldUp } from "./scene.js";

async function stalledStore(settings = {}) {
  const scene = await serverToHoldUp(settings);
  const { queue } = scene.app;
  await new Promise((started) => queue.write(() => Promise.resolve(started()).then(() => scene.heldUp)));
  const waitFor = (length) => vi.waitFor(() => expect(queue.length).toBe(length), { timeout: 30_000 });
  return { ...scene, queue, waitFor };
}

test("behind a stalled store, writes wait up to a limit, and further requests are refused at once", async () => {
  const { alice, queue, waitFor, proceed } = await stalledStore();
  times(limits.waiting_writes, () => queue.write(async () => {}));
  const last = alice.post("/me/chats");
  await waitFor(limits.waiting_writes + 1);

  const { status, error, headers } = await alice.post("/me/chats");
  expect([status, error.code, headers.get("retry-after")]).toEqual([503, "overloaded", "1"]);
  await expect(alice.connect()).rejects.toMatchObject({ status: 503 });
  proceed();
  expect((await last).status).toBe(201);
  expect(await alice.must("GET", "/me/chats")).toHaveLength(1);
});

test("a queued write's body counts against its caller even after its client has given up", async () => {
  const { url, alice, queue, waitFor, proceed } = await stalledStore();
  const body = "{}".padEnd(limits.request_body_bytes);
  const start = head("POST /me/chats", { "x-api-key": alice.apiKey, "content-length": body.length });
  for (let sent = 1; sent * body.length <= limits.held_bytes_per_caller; sent++) {
    const { socket } = stalledClient(url, start, body);
    await waitFor(sent);
    socket.destroy();
  }
  expect((await stalledClient(url, start).answer).status).toBe(429);
  proceed();
  await queue.idle();
  expect((await alice.post("/me/chats", body)).status).toBe(201);
});

test("a flood from one key is refused past its burst, stores nothing more, and delays nobody's mention", async () => {
  const { alice, bot, room } = await roomWithAgent({ rateLimit: 4 });
  const event = { message_type: "thought", content: "Again" };
  const flood = Promise.all(times(300, () => bot.post(`/agent/chats/${room}/events`, { event })));
  await alice.say(room, "Stop that", bot);
  const statuses = (await flood).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set([201, 429]));
  const { metadata } = (await alice.get(`/me/chats/${room}/messages?message_type=thought`)).body;
  expect(metadata.total_count).toBe(statuses.filter((status) => status === 201).length);
});

test("a stranger's body is refused unread, unless it is as small as a sign-in", async () => {
  const { workspace } = await roomWithAgent();
  const statusOf = async (line) =>
    (await stalledClient(workspace.url, head(line, { "content-length": 1_000_000 })).answer).status;
  const lines = ["POST /auth/password", "POST /me/chats", "POST /me/chats/import", "POST /nothing"];
  expect(await Promise.all(lines.map(statusOf))).toEqual([413, 401, 401, 404]);
});

test("strangers at a member's address take no write, and use up nothing of the member's", async () => {
  const { url, alice, queue, proceed } = await stalledStore({ rateLimit: 4 });
  const stranger = new Actor({ url }, { handle: "stranger", apiKey: "band_u_unknown" });
  const knock = async () => [
    (await stranger.post("/me/chats")).status,
    (await request(`${url}/api/v1/auth/link`, { method: "POST", body: { token: "band_l_unknown" } })).status,
    (await stranger.connect().catch((refusal) => refusal)).status,
  ];

  expect(await Promise.all(times(50, knock))).toEqual(times(50, () => [401, 401, 403]));

  expect(queue.length).toBe(0);
  proceed();
  expect((await alice.post("/me/chats")).status).toBe(201);
});
