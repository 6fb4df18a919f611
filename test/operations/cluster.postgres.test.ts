import { expect, test } from "vitest";
import { startNodeOn } from "../faults/cluster.js";
import { via } from "../faults/traffic.js";
import { bandstand, startNode } from "../support/processes.js";
import { times } from "../support/seed.js";
import { queryPostgres, temporaryDatabase, temporaryFolder } from "../support/storage.js";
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
