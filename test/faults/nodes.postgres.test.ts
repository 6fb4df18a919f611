import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { expect, test } from "vitest";
import {
  busyCluster,
  connectionStatus,
  holdWriteOf,
  ownPostgres,
  readiness,
  SHORT_LEASE,
  startNodeOn,
} from "./cluster.js";
import { eventually, via } from "./traffic.js";

const postgres = ownPostgres();

/** An agent that stays on one node and does not reconnect, in a room that the owner watches from another. */
async function bystander(owner, agentNode, ownerNode) {
  const agent = await owner.agent("Bystander");
  const room = await owner.room(agent);
  const socket = await via(agentNode, agent).listen(`chat_room:${room}`);
  const watcher = await via(ownerNode, owner).listen(`room_participants:${room}`);
  return { agent, room, socket, watcher, status: (node) => connectionStatus(node, owner, room, agent) };
}

test("after kill -9 of a node, nothing is lost and its agents show as disconnected within 30 s", async () => {
  const { nodes, owner, traffic } = await busyCluster(postgres);
  const { agent, watcher, status } = await bystander(owner, nodes[0], nodes[1]);
  expect(await status(nodes[1])).toBe("connected");

  await nodes[0].stop("SIGKILL");

  expect(await watcher.next("agent_disconnected")).toMatchObject({ id: agent.id });
  expect(await status(nodes[1])).toBe("disconnected");
  await via(nodes[1], agent).connect({ on_conflict: "reject" });
  await traffic.verify();
});

test("a node that is killed between its commit and its push loses no wake-up, and a retry posts nothing", async () => {
  const { databaseUrl, nodes, owner, traffic } = await busyCluster(postgres);
  const gate = await holdWriteOf(databaseUrl, "doomed", "deferred");
  const room = traffic.rooms[1];
  const watcher = await via(nodes[1], owner).listen(`chat_room:${room.id}`);
  const body = { message: { content: "doomed:0", mentions: [{ id: room.agent.id }] } };
  const answer = via(nodes[0], owner)
    .post(`/me/chats/${room.id}/messages`, body, { "idempotency-key": `${room.id}doomed:0` })
    .catch(() => "none");

  await gate.reached();
  nodes[0].child.kill("SIGSTOP");
  await gate.open();
  await gate.committed();
  await nodes[0].stop("SIGKILL");

  expect(await answer).toBe("none");
  const { id } = await watcher.next("message_created", ({ content }) => content.includes("doomed"));
  await eventually(() => room.pushed).toContain(id);
  expect(await traffic.send(room, "doomed:0")).toBe(id);
  await traffic.verify();
});

test("a node frozen in a transaction holds nobody up, and closes its sockets when it wakes without its lease", async () => {
  const { databaseUrl, nodes, owner, traffic } = await busyCluster(postgres, SHORT_LEASE);
  const { agent, room, socket, watcher, status } = await bystander(owner, nodes[0], nodes[1]);
  const gate = await holdWriteOf(databaseUrl, "frozen", "immediate");
  // Adding a participant runs alone, so the node freezes with the lock that every write needs.
  const answer = via(nodes[0], owner).post(`/me/chats/${room}/participants`, {
    participant: { participant_id: (await via(nodes[1], owner).agent("frozen")).id },
  });

  await gate.reached();
  nodes[0].child.kill("SIGSTOP");
  const trustAgain = traffic.giveUpOn(nodes[0]);
  await gate.open();

  await watcher.next("agent_disconnected");
  await traffic.flows();
  const successor = await via(nodes[1], agent).connect({ on_conflict: "reject" });
  await successor.join(`chat_room:${room}`);
  const missed = await via(nodes[1], owner).say(room, "for the new socket only", agent);
  nodes[0].child.kill("SIGCONT");

  expect(await socket.closed).toBe(1012);
  expect((await answer).status).toBe(503);
  expect(JSON.stringify(socket.frames)).not.toContain(missed);
  expect((await successor.next("message_created")).id).toBe(missed);
  await eventually(() => readiness(nodes[0])).toBe(200);
  trustAgain();
  await traffic.verify();
  expect(await status(nodes[0])).toBe("connected");
});

/** Resolves once the node has the request's head. Its `status` comes after `end` has sent the body. */
async function begun(node, actor, method, path, body = "") {
  const pending = httpRequest(`${node.url}/api/v1${path}`, {
    method,
    headers: { "x-api-key": actor.apiKey, "content-length": body.length, expect: "100-continue" },
  });
  const status = once(pending, "response").then(([response]) => response.resume().statusCode);
  await once(pending, "continue");
  return { status, end: () => pending.end(body) };
}

test("in a rolling restart each node finishes its requests, closes its sockets with 1012 and exits 0", async () => {
  const { databaseUrl, nodes, owner, traffic } = await busyCluster(postgres);
  const poller = await owner.agent("Poller");
  const quietRoom = await owner.room(poller);

  for (const [index, node] of nodes.entries()) {
    const socket = await via(node, owner).connect();
    const poll = await begun(node, poller, "GET", `/agent/chats/${quietRoom}/messages/next?wait=300`);
    poll.end();
    const note = JSON.stringify({ message: { content: "under way" } });
    const send = await begun(node, owner, "POST", `/me/chats/${quietRoom}/notes`, note);
    const exited = node.stop();

    expect(await socket.closed).toBe(1012);
    expect(await poll.status).toBe(204);
    await eventually(() => readiness(node).catch(() => "closed")).toBe("closed");
    send.end();
    expect(await send.status).toBe(201);
    expect(await exited).toBe(0);
    expect(node.stdout).not.toContain('"level":50');
    nodes[index] = await startNodeOn(databaseUrl);
    await traffic.flows();
  }

  expect(new Set(traffic.closeCodes)).toEqual(new Set([1012]));
  await traffic.verify();
});
