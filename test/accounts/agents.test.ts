import { describe, expect, test } from "vitest";
import { iso, MINUTE } from "../../src/core/clock.js";
import { Actor } from "../support/actor.js";
import { roomWithAgent, startWorkspace } from "../support/workspace.js";

const register = (owner, name, more = {}) =>
  owner.post("/me/agents/register", { agent: { name, description: "An agent for tests", ...more } });

describe("registering", () => {
  test("gives a key with Band's prefix, once, and an agent that is private by default", async () => {
    const workspace = await startWorkspace();
    const alice = await workspace.user("alice");
    const socket = await alice.listen(`user_agents:${alice.id}`);
    const { agent, credentials } = (await register(alice, "Research Bot")).data;
    expect([alice.apiKey.slice(0, 7), credentials.api_key.slice(0, 7)]).toEqual(["band_u_", "band_a_"]);
    expect(agent).toMatchObject({
      handle: "alice/research-bot",
      slug: "research-bot",
      owner_id: alice.id,
      tags: [],
      listed_in_directory: false,
      shared_with_organization: false,
      registry_access: true,
      online: false,
    });
    expect([await socket.next("agent_created"), await alice.must("GET", "/me/agents")]).toEqual([
      agent,
      [agent],
    ]);
    const bot = new Actor(workspace, { ...agent, apiKey: credentials.api_key });
    expect(await bot.must("GET", "/agent/me")).toMatchObject({
      id: agent.id,
      description: "An agent for tests",
      owner_uuid: alice.id,
      feature_flags: { ff_file_transfer: true },
    });
  });

  test("makes a free handle of any name, and refuses a name that is taken or out of bounds", async () => {
    const { workspace, alice } = await roomWithAgent();
    const long = "A very long name for one small agent";
    const slugs = [];
    for (const name of ["bot!", "  Café   Noir ", "助手です", long, `${long} too`])
      slugs.push((await register(alice, name)).data.agent.slug);
    expect(slugs).toEqual([
      "bot-2",
      "cafe-noir",
      "agent",
      "a-very-long-name-for-one",
      "a-very-long-name-for-o-2",
    ]);
    expect((await register(alice, "Bot")).error.details).toEqual({ "/name": ["has already been taken"] });
    expect((await register(await workspace.user("bob"), "Bot")).data.agent.handle).toBe("bob/bot");
    expect(Object.keys((await register(alice, "Ab", { description: "Short" })).error.details)).toEqual([
      "/name",
      "/description",
    ]);
    const twins = await Promise.all([register(alice, "Twin"), register(alice, "Twin")]);
    expect(twins.map(({ status }) => status).sort()).toEqual([201, 422]);
  });
});

test("an owner's list filters, sorts and pages", async () => {
  const { workspace, clock, alice } = await roomWithAgent();
  await (await workspace.user("bob")).agent("Foreign");
  for (const name of ["Zebra Émile", "Apple 100%"]) {
    await clock.advance(MINUTE);
    await register(alice, name, { listed_in_directory: name === "Apple 100%" });
  }
  const names = async (query) =>
    (await alice.must("GET", `/me/agents?${query}`)).map(({ name }) => name[0]).join("");
  expect([await names(""), await names("sort=name"), await names("order=asc&page=2&page_size=2")]).toEqual([
    "AZB",
    "ABZ",
    "A",
  ]);
  expect([
    await names("name=émile"),
    await names("name=%25"),
    await names("listed_in_directory=false"),
    await names("is_external=false"),
  ]).toEqual(["Z", "A", "ZB", ""]);
  const { next_cursor } = (await alice.get("/me/agents?sort=name&limit=2")).body.metadata;
  expect(await names(`sort=name&cursor=${next_cursor}`)).toBe("Z");
});

test("an edit changes only what it sends, keeps the handle, and shows in rooms at once", async () => {
  const { clock, alice, bot, room } = await roomWithAgent();
  const path = `/me/agents/${bot.id}`;
  const before = await alice.must("GET", path);
  const socket = await alice.listen(`user_agents:${alice.id}`, `chat_room:${room}`);
  await clock.advance(MINUTE);
  const changes = { name: "Reviewer", tags: ["code", "code", "docs"], shared_with_organization: true };
  const after = await alice.must("PATCH", path, { agent: changes });
  expect(after).toEqual({ ...before, ...changes, tags: ["code", "docs"], updated_at: iso(clock.now()) });
  expect(await socket.next("agent_updated")).toEqual(after);
  await bot.say(room, "Hello", alice);
  expect((await socket.next("message_created")).sender_name).toBe("Reviewer");

  await alice.agent("Taken");
  for (const agent of [{ name: "Taken" }, { shared: false }, { description: "" }]) {
    expect((await alice.patch(path, { agent })).status).toBe(422);
  }
  expect(await alice.must("GET", path)).toEqual(after);
});

test("an owner hears each agent come and go", async () => {
  const { alice, bot } = await roomWithAgent();
  const socket = await alice.listen(`user_agents:${alice.id}`);
  await (await bot.connect()).close();
  expect([(await socket.next("agent_updated")).online, (await socket.next("agent_updated")).online]).toEqual([
    true,
    false,
  ]);
});

test("a new key ends the old one's socket, long poll and writes at once, and keeps the queue", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const id = await alice.say(room, "Waiting", bot);
  const socket = await bot.connect();
  const poll = bot.get(`/agent/chats/${await alice.room(bot)}/messages/next?wait=60`);
  await bot.emit(room, "thought", "The key is remembered now");
  const { credentials } = await alice.must("POST", `/me/agents/${bot.id}/rotate-key`);
  expect([await socket.closed, (await poll).status]).toEqual([1008, 401]);
  expect((await bot.post(`/agent/chats/${room}/messages/${id}/processing`)).status).toBe(401);
  await expect(bot.connect()).rejects.toMatchObject({ status: 403 });
  expect((await new Actor(workspace, { ...bot, apiKey: credentials.api_key }).next(room)).id).toBe(id);
});

describe("deleting", () => {
  test("takes force once the agent has worked, then ends its key and frees its name", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const socket = await alice.listen(`user_agents:${alice.id}`);
    await bot.mark(room, await alice.say(room, "Work", bot), "processing");
    expect((await alice.delete(`/me/agents/${bot.id}`)).error.details).toHaveProperty("/force");
    expect(await alice.must("DELETE", `/me/agents/${bot.id}?force=true`)).toMatchObject({
      id: bot.id,
      name: "Bot",
      executions_deleted: 1,
    });
    expect(await socket.next("agent_deleted")).toEqual({ id: bot.id });
    expect([
      (await bot.get("/agent/me")).status,
      (await alice.delete(`/me/agents/${bot.id}`)).status,
    ]).toEqual([401, 404]);
    expect(await alice.must("GET", `/me/chats/${room}/participants`)).toMatchObject([{ id: alice.id }]);
    expect((await alice.agent("Bot")).handle).toBe("alice/bot");
  });

  test("passes the agent's rooms to a person in them, or else to its owner", async () => {
    const { workspace, alice, bot } = await roomWithAgent();
    const bob = await workspace.user("bob");
    const rooms = [
      [bob, await bot.room(bob)],
      [alice, await bot.room()],
    ];
    await alice.must("DELETE", `/me/agents/${bot.id}`);
    for (const [heir, room] of rooms) {
      expect(await heir.must("GET", `/me/chats/${room}/participants`)).toMatchObject([
        { id: heir.id, role: "owner" },
      ]);
    }
  });
});
