import { createHash, randomBytes } from "node:crypto";
import pg from "pg";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { openApp, silentLog } from "../../src/core/app.js";
import { systemClock } from "../../src/core/clock.js";
import { sweepGoneNodes } from "../../src/core/cluster/gone-nodes.js";
import { addUser } from "../../src/core/identity/users.js";
import { defaultSettings } from "../../src/core/settings.js";
import { serverToHoldUp } from "../abuse/scene.js";
import { startNodeOn } from "../faults/cluster.js";
import { via } from "../faults/traffic.js";
import { bandstand, startNode } from "../support/processes.js";
import { times } from "../support/seed.js";
import { queryPostgres, temporaryDatabase, temporaryFolder, temporaryStorage } from "../support/storage.js";
import { roomWithAgent } from "../support/workspace.js";

async function roomOnThreeNodes() {
  const scene = await roomWithAgent({ nodes: 3 });
  const clients = scene.workspace.urls.map((url) => via({ url }, scene.alice));
  const sockets = await Promise.all(clients.map((client) => client.listen(`chat_room:${scene.room}`)));
  return { ...scene, clients, sockets };
}

test("nodes that start together on an empty database migrate it once, and create one first user", async () => {
  const databaseUrl = await temporaryDatabase();

  const nodes = await Promise.all(times(3, () => startNodeOn(databaseUrl)));

  expect(await Promise.all(nodes.map((node) => node.stop()))).toEqual([0, 0, 0]);
  expect(nodes.filter(({ stdout }) => stdout.includes("Created the user"))).toHaveLength(1);
  expect(await queryPostgres(databaseUrl, "select from actors where is_admin = 1")).toHaveLength(1);
});

test("what is sent to several nodes at once is pushed by each in the order of the room's history", async () => {
  const { alice, room, clients, sockets } = await roomOnThreeNodes();

  await Promise.all(
    times(9, async (lane) => {
      for (let number = 0; number < 10; number++) await clients[lane % 3].say(room, `${lane}:${number}`);
    }),
  );

  const history = await alice.must(
    "GET",
    `/me/chats/${room}/messages?message_type=text&sort_order=asc&limit=100`,
  );
  expect(history).toHaveLength(90);
  for (const socket of sockets) {
    for (const { id } of history) expect((await socket.next("message_created")).id).toBe(id);
  }
});

test("a message of many notifications reaches every node whole, wherever its characters are cut", async () => {
  const { room, clients, sockets } = await roomOnThreeNodes();

  for (const [index, client] of clients.entries()) {
    const content = `${"a".repeat(index + 1)}${'😀東é\n"\\'.repeat(16_000)}.`;
    await client.say(room, content);
    for (const socket of sockets) expect((await socket.next("message_created")).content).toBe(content);
  }
});

/** A connection to the workspace's database under a role that was granted nothing. */
async function neighbourOf({ databaseUrl }) {
  const role = { username: `neighbour_${randomBytes(4).toString("hex")}`, password: "neighbour" };
  await queryPostgres(databaseUrl, `create role ${role.username} login password '${role.password}'`);
  const client = new pg.Client(Object.assign(new URL(databaseUrl), role).href);
  onTestFinished(async () => {
    await client.end();
    await queryPostgres(inject("postgresUrl"), `drop role ${role.username}`);
  });
  return client.connect();
}

test("another role of the database cannot work out the channel that carries the rooms' messages", async () => {
  const { workspace, alice, room } = await roomWithAgent({ nodes: 2 });
  const neighbour = await neighbourOf(workspace.storage);
  const heard = [];
  neighbour.on("notification", ({ payload }) => heard.push(payload));
  const listenWith = (secret) =>
    neighbour.query(`listen bandstand_${createHash("md5").update(`public${secret}`).digest("hex")}`);
  async function overhears() {
    await alice.say(room, "Confidential");
    await neighbour.query("select");
    return heard.join().includes("Confidential");
  }
  const readSecret = "select value from workspace_facts where name = 'channel_secret'";

  await listenWith("");
  expect(await overhears()).toBe(false);
  await expect(neighbour.query(readSecret)).rejects.toThrow("permission denied");
  await listenWith((await queryPostgres(workspace.storage.databaseUrl, readSecret))[0].value);
  expect(await overhears(), "the secret is all that it lacks").toBe(true);
});

test("a crowd of readiness checks shares its queries on the connection that renews the lease", async () => {
  const { app } = await serverToHoldUp();
  const query = vi.spyOn(pg.Client.prototype, "query");
  onTestFinished(() => query.mockRestore());

  await Promise.all(times(1000, () => app.check()));

  expect(query.mock.calls.filter(([text]) => text === "select")).toHaveLength(1);
});

test("a node that is found gone in the middle of a sweep is left for the next one", async () => {
  const storage = await temporaryStorage();
  const app = await openApp({ ...defaultSettings, ...storage }, systemClock, silentLog);
  onTestFinished(() => app.close());
  const { id } = await addUser(app, { handle: "alice" });
  const query = (text) => queryPostgres(storage.databaseUrl, text);
  await query(`
    insert into nodes values ('first', 0), ('second', 1);
    insert into connections (id, actor_id, node_id, inserted_at) select id, '${id}', id, 0 from nodes;
    create function dismiss() returns trigger language plpgsql
      as 'begin update nodes set expires_at = 0; return null; end';
    create trigger dismiss after delete on connections execute function dismiss()`);
  const remains = () => query("select id from nodes union all select id from connections");

  await sweepGoneNodes(app);
  expect(await remains()).toEqual([{ id: "second" }, { id: "second" }]);
  await sweepGoneNodes(app);
  expect(await remains()).toEqual([]);
});

test.each([
  ["another kind of database", "mysql://app:hunter2@127.0.0.1/app", "must start with postgres://"],
  ["a password that is not escaped", "postgres://app:hunter2/x@127.0.0.1/app", "percent-encode"],
  [
    "a closed port",
    "postgres://app:hunter2@127.0.0.1:1/app",
    "Could not connect to PostgreSQL at 127.0.0.1:1/app",
  ],
])("a URL with %s is refused, and its password is not shown", async (_, url, reason) => {
  const { code, stderr } = await bandstand(["serve", "--data", temporaryFolder(), "--database-url", url]);

  expect([code, stderr]).toEqual([1, expect.stringContaining(reason)]);
  expect(stderr).not.toContain("hunter2");
});

test("a short run of the benchmark of several nodes completes", async () => {
  const bench = startNode(["--import", "tsx", "bench/nodes.ts", "--quick"]);

  expect(await bench.exited, bench.stderr).toBe(0);
  expect(bench.stdout.match(/^\| \d+ /gm)).toEqual(["| 1 ", "| 2 ", "| 4 "]);
});
