import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { samples } from "../operations/prometheus.js";
import { queryPostgres } from "../support/storage.js";
import { busyCluster, newDatabase, ownPostgres, readiness, SHORT_LEASE, startNodeOn } from "./cluster.js";
import { eventually, startTraffic, via } from "./traffic.js";

const postgres = ownPostgres();

/** The fault lasts until this resolves, so a node that waited for its database would never pass. */
async function expectQuickRefusals(node, owner, room) {
  await eventually(() => readiness(node)).toBe(503);
  const client = via(node, owner);
  for (const reply of [
    await client.get("/me/chats"),
    await client.post(`/me/chats/${room.id}/notes`, { message: { content: "refused" } }),
  ]) {
    expect([reply.status, reply.headers.get("retry-after")]).toEqual([503, "1"]);
  }
  await expect(client.connect()).rejects.toMatchObject({ status: 503 });
  expect((await fetch(`${node.url}/health`)).status).toBe(200);
}

test("while PostgreSQL is down requests get a quick 503, and after it restarts the nodes recover unaided", async () => {
  const { nodes, owner, traffic } = await busyCluster(postgres, ["--metrics-token", "token"]);

  postgres.crash();

  for (const node of nodes) await expectQuickRefusals(node, owner, traffic.rooms[0]);
  const scrape = await fetch(`${nodes[0].url}/metrics`, { headers: { authorization: "Bearer token" } });
  const metrics = samples(await scrape.text());
  expect([metrics.bandstand_ready, metrics.bandstand_backlog_mentions]).toEqual([0, undefined]);
  await eventually(() => traffic.closeCodes).toEqual(Array(6).fill(1012));

  postgres.start();

  for (const node of nodes) await eventually(() => readiness(node)).toBe(200);
  await traffic.verify();
  for (const { stdout } of nodes)
    expect(stdout, "an outage is no fault of the node").not.toContain('"level":50');
});

test("a node whose LISTEN connection alone is cut closes its sockets, refuses work and recovers unaided", async () => {
  const { name, nodes, owner, traffic } = await busyCluster(postgres);
  const sockets = await Promise.all(nodes.map((node) => via(node, owner).connect()));
  const admin = (text) => queryPostgres(postgres.url, text);

  // Otherwise the node would be back within milliseconds, too soon to see it deaf.
  await admin(`alter database ${name} allow_connections false`);
  await admin(`select pg_terminate_backend(min(pid)) from pg_stat_activity
    where datname = '${name}' and application_name like 'bandstand listener %'`);

  const [index, code] = await Promise.race(sockets.map(async ({ closed }, index) => [index, await closed]));
  expect(code).toBe(1012);
  await expectQuickRefusals(nodes[index], owner, traffic.rooms[0]);
  await traffic.flows();
  expect(await sockets[1 - index].rest(), "the other node's socket stays open").toEqual([]);

  await admin(`alter database ${name} allow_connections true`);

  await eventually(() => readiness(nodes[index])).toBe(200);
  await traffic.verify();
});

/** A network path to the database that can go silent, with no connection closed or refused. */
async function unreliablePath(databaseUrl) {
  const links = new Set();
  const listeners = new Set();
  const stranded = new Set();
  let isSilent = false;
  const relay = createServer((near) => {
    const far = connect(Number(new URL(databaseUrl).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      links.add(from.setNoDelay().on("error", () => {}));
      const isDead = () => isSilent || stranded.has(from);
      from.on("data", (bytes) => isDead() || to.write(bytes)).on("close", () => isDead() || to.destroy());
    }
    near.on("data", (bytes) => bytes.includes("bandstand listener") && listeners.add(near));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    relay.close();
    for (const link of links) link.destroy();
  });
  return {
    url: Object.assign(new URL(databaseUrl), { port: relay.address().port }).href,
    setSilent: (silent) => {
      isSilent = silent;
    },
    /** As in a failover: the open connections lead nowhere, only the busiest finds out, and new ones work. */
    reroute() {
      for (const link of links) stranded.add(link);
      for (const listener of listeners) listener.destroy();
    },
  };
}

test("a node whose network to PostgreSQL goes silent gives up when its lease runs out, and recovers", async () => {
  const { databaseUrl } = await newDatabase(postgres);
  const path = await unreliablePath(databaseUrl);
  const nodes = await Promise.all([startNodeOn(path.url, SHORT_LEASE), startNodeOn(databaseUrl)]);
  const owner = await nodes[1].user("owner");
  const traffic = await startTraffic(nodes, owner);
  const socket = await via(nodes[0], owner).connect();

  path.setSilent(true);

  expect((await via(nodes[0], owner).get("/me/chats")).status).toBe(503);
  expect(await socket.closed).toBe(1012);
  await expectQuickRefusals(nodes[0], owner, traffic.rooms[0]);

  path.setSilent(false);

  await eventually(() => readiness(nodes[0])).toBe(200);
  await traffic.verify();
});

test("a node that rejoins at once uses none of its connections from before", async () => {
  const { databaseUrl } = await newDatabase(postgres);
  const path = await unreliablePath(databaseUrl);
  const node = await startNodeOn(path.url);
  const owner = await node.user("owner");
  const socket = await via(node, owner).connect();

  path.reroute();

  expect(await socket.closed).toBe(1012);
  await eventually(() => readiness(node)).toBe(200);
  expect((await via(node, owner).post("/me/chats")).status).toBe(201);
});
