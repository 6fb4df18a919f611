import { once } from "node:events";
import { get } from "node:http";
import { describe, expect, test } from "vitest";
import { TestSocket } from "../support/socket.js";
import { roomWithAgent } from "../support/workspace.js";

const refusal = (status, code) => ({ status, error: { code, request_id: expect.any(String) } });

describe("authentication", () => {
  test("an agent connects with its own key, with or without its id", async () => {
    const { bot } = await roomWithAgent();
    for (const query of [
      {},
      { agent_id: bot.id },
      { agent_id: bot.id.toUpperCase() },
      { agent_id: "" },
      { agent_id: "undefined" },
    ]) {
      const socket = await bot.connect(query);
      expect((await socket.tryJoin(`agent_rooms:${bot.id}`)).status).toBe("ok");
    }
  });

  test("an owner's key with agent_id makes an agent socket", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const socket = await (await alice.connect({ agent_id: bot.id })).join(`chat_room:${room}`);
    expect((await socket.tryJoin(`user_rooms:${alice.id}`)).response.reason).toBe("unauthorized");
    await alice.say(room, "a note");
    const id = await alice.say(room, "hello", bot);
    expect((await socket.next("message_created")).id).toBe(id);
  });

  test("a header beats the query, and a bad header does not fall back to it", async () => {
    const { alice, bot } = await roomWithAgent();
    const socket = await bot.connect({ api_key: "placeholder" }, { headers: { "x-api-key": bot.apiKey } });
    expect((await socket.tryJoin(`agent_control:${bot.id}`)).status).toBe("ok");
    const asAgent = await alice.connect(
      { api_key: "", agent_id: bot.id },
      { headers: { "x-api-key": alice.apiKey } },
    );
    expect((await asAgent.tryJoin(`agent_control:${bot.id}`)).status).toBe("ok");
    await expect(bot.connect({}, { headers: { "x-api-key": "wrong" } })).rejects.toMatchObject(
      refusal(403, "forbidden"),
    );
  });

  test("a missing or bad credential, or another's agent, is refused before the upgrade", async () => {
    const { workspace, alice, bot } = await roomWithAgent();
    const [sibling, bob] = [await alice.agent("Sibling"), await workspace.user("bob")];
    for (const [actor, query] of [
      [bot, { api_key: "" }],
      [bot, { api_key: "band_a_wrong" }],
      [bot, { agent_id: sibling.id }],
      [bob, { agent_id: bot.id }],
      [alice, { agent_id: "not\0an id" }],
    ]) {
      await expect(actor.connect(query)).rejects.toMatchObject({
        ...refusal(403, "forbidden"),
        headers: { "content-type": "application/json" },
      });
    }
  });

  test("the log holds the path of an upgrade, never its key", async () => {
    const { workspace, bot } = await roomWithAgent();
    await bot.connect();
    expect(workspace.logs).toContainEqual(
      expect.objectContaining({ path: "/api/v1/socket/websocket", status: 101 }),
    );
    expect(JSON.stringify(workspace.logs)).not.toContain(bot.apiKey);
  });

  test("a REST request that offers an upgrade to HTTP/2 is answered as usual", async () => {
    const { workspace, bot } = await roomWithAgent();
    const headers = { connection: "Upgrade", upgrade: "h2c", "x-api-key": bot.apiKey };
    const [response] = await once(get(`${workspace.url}/api/v1/agent/me`, { headers }), "response");
    expect(response.resume().statusCode).toBe(200);
  });
});

test("a socket without vsn=2.0.0 is closed with 1011, and evicts nobody", async () => {
  const { workspace, bot } = await roomWithAgent();
  const first = await bot.listen(`agent_control:${bot.id}`);
  const bare = `${workspace.url.replace("http", "ws")}/api/v1/socket/websocket?api_key=${bot.apiKey}`;
  expect(await (await TestSocket.open(bare, "agents")).closed).toBe(1011);
  expect(await (await bot.connect({ vsn: "1.0.0" })).closed).toBe(1011);
  expect(await first.rest()).toEqual([]);
});

describe("one socket for each agent", () => {
  test("a newcomer supersedes: the old socket is told, then closed with 1001", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const old = await bot.listen(`agent_control:${bot.id}`, `chat_room:${room}`);
    const fresh = await bot.listen(`chat_room:${room}`);
    expect(await old.next("supersede")).toMatchObject({
      retryable: false,
      target_socket_id: `agent_socket:${bot.id}`,
    });
    expect(await old.closed).toBe(1001);
    const id = await alice.say(room, "hello", bot);
    expect((await fresh.next("message_created")).id).toBe(id);
  });

  test("of many sockets that open together, exactly one stays", async () => {
    const { bot } = await roomWithAgent();
    const sockets = await Promise.all(Array.from({ length: 6 }, () => bot.connect()));
    let open = new Set(sockets);
    while (open.size > 1) {
      const ended = await Promise.race([...open].map((socket) => socket.closed.then(() => socket)));
      expect(await ended.closed).toBe(1001);
      open = new Set([...open].filter((socket) => socket !== ended));
    }
    expect(await [...open][0].rest()).toEqual([]);
  });

  test("with reject, the newcomer gets 409 and the old socket is untouched", async () => {
    const { bot } = await roomWithAgent();
    const old = await bot.listen(`agent_control:${bot.id}`);
    for (const _ of [1, 2]) {
      await expect(bot.connect({ on_conflict: "reject" })).rejects.toMatchObject(
        refusal(409, "connection_conflict"),
      );
    }
    expect(await old.rest()).toEqual([]);
  });

  test("the place is free once the socket has closed", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const watcher = await alice.listen(`room_participants:${room}`);
    for (const _ of [1, 2, 3]) {
      await (await bot.connect({ on_conflict: "reject" })).close();
      expect(await watcher.next("agent_disconnected")).toEqual({
        id: bot.id,
        chat_room_id: room,
        connected: false,
      });
    }
  });

  test("any other on_conflict is 400 for an agent, and means nothing to a person", async () => {
    const { alice, bot } = await roomWithAgent();
    await expect(bot.connect({ on_conflict: "x" })).rejects.toMatchObject(
      refusal(400, "invalid_on_conflict"),
    );
    const sockets = [
      await alice.connect({ on_conflict: "reject" }),
      await alice.connect({ on_conflict: "reject" }),
    ];
    for (const socket of sockets) expect(await socket.rest()).toEqual([]);
  });

  test("with a cooldown, a takeover soon after another is 429", async () => {
    const { bot, clock } = await roomWithAgent({ supersedeCooldownSeconds: 10 });
    await bot.connect();
    await bot.connect();
    await expect(bot.connect()).rejects.toMatchObject({
      status: 429,
      error: {
        code: "too_many_requests",
        retry_after: 10,
        message: "reconnect rate-limited after recent supersede",
      },
      headers: { "retry-after": "10" },
    });
    await clock.advance(10_000);
    expect(await (await bot.connect()).rest()).toEqual([]);
  });
});

describe("closing", () => {
  test("a silent socket is closed with 1011, while one that sends heartbeats stays", async () => {
    const { alice } = await roomWithAgent({ socketIdleSeconds: 1.5 });
    const [lively, silent] = [await alice.connect(), await alice.connect()];
    const beating = setInterval(() => lively.send([null, "1", "phoenix", "heartbeat", {}]), 100);
    expect(await silent.closed).toBe(1011);
    clearInterval(beating);
    expect(await lively.call(null, "phoenix", "heartbeat")).toEqual({ status: "ok", response: {} });
  });

  test("deleting an agent closes its socket with 1008", async () => {
    const { alice, bot } = await roomWithAgent();
    const socket = await bot.connect();
    await alice.must("DELETE", `/me/agents/${bot.id}`);
    expect(await socket.closed).toBe(1008);
  });

  test("a restart closes sockets with 1012 and frees their places", async () => {
    const { workspace, bot } = await roomWithAgent();
    const socket = await bot.connect();
    await workspace.restart();
    expect(await socket.closed).toBe(1012);
    expect(await (await bot.connect({ on_conflict: "reject" })).rest()).toEqual([]);
  });

  test("a reader that falls 8 MiB behind is closed with 1013, and others go on", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const [slow, quick] = [await alice.listen(`chat_room:${room}`), await alice.listen(`chat_room:${room}`)];
    slow.ws.pause();
    for (let sent = 0; sent < 100; sent++) {
      const id = await bot.emit(room, "tool_result", "x".repeat(250_000));
      expect((await quick.next("event_created")).id).toBe(id);
    }
    slow.ws.resume();
    expect(await slow.closed).toBe(1013);
  });
});
