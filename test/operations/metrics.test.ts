import { expect, test } from "vitest";
import { freePort } from "../support/ports.js";
import { roomWithAgent, startWorkspace } from "../support/workspace.js";
import { samples } from "./prometheus.js";

const metricsToken = "scrape-secret";
const headers = { authorization: `Bearer ${metricsToken}` };

async function scrape(workspace) {
  const reply = await workspace.request("/metrics", { headers });
  expect(reply.headers.get("content-type")).toMatch(/^text\/plain/);
  return reply.bytes.toString();
}

test("/health and /ready need no credential", async () => {
  const workspace = await startWorkspace();
  expect((await workspace.request("/health")).body.status).toBe("ok");
  expect((await workspace.request("/ready")).body).toEqual({ status: "ready" });
});

test("metrics are not served by default", async () => {
  const workspace = await startWorkspace();
  expect((await workspace.request("/metrics", { headers: { authorization: "Bearer " } })).status).toBe(404);
});

test("only the metrics token opens /metrics, not even an admin's key", async () => {
  const workspace = await startWorkspace({ metricsToken });
  const { apiKey } = await workspace.user("root", { admin: true });
  for (const refused of [{}, { authorization: `Bearer ${apiKey}` }, { "x-api-key": apiKey }]) {
    expect((await workspace.request("/metrics", { headers: refused })).status).toBe(401);
  }
  expect(samples(await scrape(workspace)).bandstand_ready).toBe(1);
});

test("the metrics port serves metrics with no token, and nothing else", async () => {
  const metricsPort = await freePort();
  const workspace = await startWorkspace({ metricsPort });
  const get = (path) => fetch(`http://127.0.0.1:${metricsPort}${path}`);
  expect(samples(await (await get("/metrics")).text()).bandstand_ready).toBe(1);
  expect((await get("/health")).status).toBe(404);
  expect((await workspace.request("/metrics")).status).toBe(404);
});

test("metrics count requests, commits, deliveries, sockets and the backlog, and name nobody", async () => {
  const { workspace, clock, alice, bot, room } = await roomWithAgent({ metricsToken, nodes: 1 });
  await alice.listen(`chat_room:${room}`);
  await alice.connect();
  await bot.connect();
  const first = await alice.say(room, "one", bot);
  await clock.advance(5000);
  await alice.say(room, "two", bot);
  await clock.advance(2000);
  await workspace.request(`/api/v1/${room}`);

  const text = await scrape(workspace);
  const before = samples(text);
  expect(before).toMatchObject({
    'bandstand_sockets{kind="user"}': 2,
    'bandstand_sockets{kind="agent"}': 1,
    bandstand_delivery_duration_seconds_count: 2,
    bandstand_backlog_mentions: 2,
    bandstand_backlog_oldest_seconds: expect.closeTo(7, 1),
  });
  expect(text).toMatch(
    /^bandstand_http_request_duration_seconds_count\{method="POST",route="\/api\/v1\/me\/chats\/:\w+\/messages",status="201"\} 2$/m,
  );
  for (const hidden of [room, bot.id, alice.apiKey, metricsToken]) expect(text).not.toContain(hidden);

  await bot.mark(room, first, "processing", "processed");
  const after = samples(await scrape(workspace));
  expect(after).toMatchObject({
    bandstand_backlog_mentions: 1,
    bandstand_backlog_oldest_seconds: expect.closeTo(2, 1),
  });
  for (const name of ["bandstand_commit_duration_seconds_count", "bandstand_writes_total"]) {
    expect(after[name] - before[name]).toBeGreaterThanOrEqual(2);
  }
});

test("mentions that an agent left behind in a room are no backlog", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent({ metricsToken });
  const backlog = async () => samples(await scrape(workspace)).bandstand_backlog_mentions;
  await alice.say(room, "never answered", bot);
  await alice.remove(room, bot);
  expect(await backlog()).toBe(0);
  await alice.add(room, bot);
  expect(await backlog()).toBe(1);
});

test("a stall is counted for as long as it lasts", async () => {
  const { workspace, clock, alice, bot, room } = await roomWithAgent({ metricsToken });
  const stalls = async () => samples(await scrape(workspace))['bandstand_inbox_items{kind="stalled"}'];
  const id = await alice.say(room, "anyone there?", bot);
  expect(await stalls()).toBe(0);

  await clock.advance(121_000);
  expect(await stalls()).toBe(1);

  await bot.mark(room, id, "processing", "processed");
  await clock.advance(5000);
  expect(await stalls()).toBe(0);
});
