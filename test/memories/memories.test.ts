import { describe, expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { twoOwners } from "../contacts/scene.js";

const kind = { system: "long_term", type: "semantic", segment: "user", thought: "Worth keeping" };
const tryStore = (agent, content, more = {}) =>
  agent.post("/agent/memories", { memory: { ...kind, content, ...more } });
const store = async (agent, content, more?) => (await tryStore(agent, content, more)).data;
const listed = async (actor, query = {}) =>
  (await actor.must("GET", `${actor.root}/memories?${new URLSearchParams(query)}`)).map(
    ({ content }) => content,
  );
const change = (actor, { id }, deed) => actor.post(`${actor.root}/memories/${id}/${deed}`);

/** `scout` has stored one memory of each scope. */
async function remembered() {
  const scene = await twoOwners();
  const own = await store(scene.scout, "private");
  const about = await store(scene.scout, "about bob", { subject_id: scene.bob.id });
  const shared = await store(scene.scout, "shared", { scope: "organization" });
  return { ...scene, own, about, shared };
}

describe("storing", () => {
  test("a memory reads back as it was stored, in the same workspace after a restart", async () => {
    const { workspace, bob, scout, helper } = await twoOwners();
    const fields = { subject_id: bob.id, metadata: { tags: ["tea"], nested: { n: 1 } } };
    const memory = await store(scout, "Prefers tea", fields);
    expect(memory).toMatchObject({
      ...kind,
      ...fields,
      scope: "subject",
      status: "active",
      source_agent_id: scout.id,
    });
    await workspace.restart();
    for (const actor of [scout, helper, bob]) {
      expect(await actor.must("GET", `${actor.root}/memories/${memory.id}`)).toEqual(memory);
    }
  });

  test("a memory that breaks a rule is refused by field", async () => {
    const { alice, scout } = await twoOwners();
    for (const [field, more] of [
      ["type", { system: "sensory" }],
      ["type", { type: "iconic" }],
      ["subject_id", { scope: "subject" }],
      ["subject_id", { scope: "agent", subject_id: alice.id }],
      ["content", { content: " " }],
      ["content", { content: "x".repeat(limits.memory_characters + 1) }],
      ["chat_room_id", { chat_room_id: await alice.room() }],
    ]) {
      expect(Object.keys((await tryStore(scout, "text", more)).error.details)).toEqual([`/${field}`]);
    }
    expect(await listed(scout, { status: "all" })).toEqual([]);
  });
});

describe("scopes", () => {
  test("an agent lists the workspace's memories and its own, and a subject's when it names one", async () => {
    const { alice, bob, scout, helper } = await remembered();
    expect(await listed(scout)).toEqual(["shared", "about bob", "private"]);
    expect(await listed(scout, { scope: "agent" })).toEqual(["private"]);
    expect(await listed(scout, { subject_id: bob.id })).toEqual(["shared", "about bob"]);
    expect(await listed(helper, { scope: "all" })).toEqual(["shared"]);
    expect(await listed(helper, { scope: "subject", subject_id: bob.id })).toEqual(["about bob"]);
    expect(await listed(helper, { scope: "subject", subject_id: alice.id })).toEqual([]);
  });

  test("a person lists the workspace's memories and those about them", async () => {
    const { alice, bob, about } = await remembered();
    expect(await listed(bob)).toEqual(["shared", "about bob"]);
    expect(await listed(bob, { scope: "about_me" })).toEqual(["about bob"]);
    expect(await listed(bob, { scope: "organization" })).toEqual(["shared"]);
    expect(await listed(alice)).toEqual(["shared"]);
    expect((await alice.get(`/me/memories/${about.id}`)).status).toBe(404);
  });

  test("a private memory does not exist for anyone else, its agent's owner and siblings included", async () => {
    const { alice, helper, own } = await remembered();
    for (const actor of [alice, helper, await alice.agent("Second")]) {
      expect((await actor.get(`${actor.root}/memories/${own.id}`)).status).toBe(404);
      expect((await change(actor, own, "archive")).status).toBe(404);
      expect(await listed(actor, { scope: "all", status: "all", content_query: "private" })).toEqual([]);
    }
  });

  test("a room's memories are read by its people for as long as they are in it", async () => {
    const { alice, bob, scout } = await twoOwners();
    const room = await alice.room(scout, bob);
    await store(scout, "from the room", { chat_room_id: room, subject_id: alice.id });
    await store(scout, "private", { chat_room_id: room });
    expect(await listed(bob, { scope: "room" })).toEqual(["from the room"]);
    expect(await listed(bob, { chat_room_id: await bob.room() })).toEqual([]);
    await alice.remove(room, bob);
    expect(await listed(bob, { chat_room_id: room })).toEqual([]);
  });
});

describe("changing", () => {
  test("only the agent that stored a memory, or the person it is about, changes it", async () => {
    const { alice, bob, scout, helper, about, shared } = await remembered();
    for (const deed of ["archive", "supersede"]) {
      expect((await change(helper, about, deed)).status).toBe(403);
      expect((await change(alice, shared, deed)).status).toBe(403);
    }
    expect((await bob.delete(`/me/memories/${shared.id}`)).status).toBe(403);
    expect((await change(scout, shared, "supersede")).data.status).toBe("superseded");
    expect((await scout.delete(`/agent/memories/${about.id}`)).data.status).toBe("superseded");
    expect(await listed(scout)).toEqual(["private"]);
    expect(await listed(scout, { status: "superseded" })).toEqual(["shared", "about bob"]);
  });

  test("a person restores an archived memory, but never a superseded one", async () => {
    const { bob, scout, about } = await remembered();
    expect((await change(bob, about, "restore")).status).toBe(422);
    for (const actor of [scout, bob]) {
      expect((await change(actor, about, "archive")).data.status).toBe("archived");
      expect((await change(bob, about, "restore")).data.status).toBe("active");
    }
    await change(bob, about, "supersede");
    for (const deed of ["archive", "restore"]) expect((await change(bob, about, deed)).status).toBe(422);
  });

  test("a person erases a memory about them for everyone", async () => {
    const { bob, scout, about } = await remembered();
    expect((await bob.delete(`/me/memories/${about.id}`)).status).toBe(204);
    expect((await scout.get(`/agent/memories/${about.id}`)).status).toBe(404);
    expect(await listed(scout, { status: "all", content_query: "bob" })).toEqual([]);
  });

  test("deleting an agent erases all that it stored, and nobody else's", async () => {
    const { alice, bob, scout, helper } = await remembered();
    await Promise.all(
      Array.from({ length: 25 }, (_, n) => store(scout, `note ${n}`, { scope: "organization" })),
    );
    await store(helper, "kept", { subject_id: bob.id });
    await alice.must("DELETE", `/me/agents/${scout.id}`);
    expect(await listed(bob, { status: "all" })).toEqual(["kept"]);
  });
});

describe("finding", () => {
  test("a query matches whole words in any order, case or accent, and nothing in it is syntax", async () => {
    const { scout } = await twoOwners();
    const [cafe, deploy, tokyo] = ["The Café opens at 9", "Deploy the API on Friday", "東京で会議があります"];
    for (const content of [cafe, deploy, tokyo]) await store(scout, content);
    for (const [content_query, expected] of [
      ["THE", [deploy, cafe]],
      ["opens cafe", [cafe]],
      ["the friday deploy", [deploy]],
      ["the friday cafe", []],
      ["dep", []],
      ["会議", [tokyo]],
      ['"api" -(deploy*)', [deploy]],
      ["%", []],
      ["keeping", []],
    ]) {
      expect(await listed(scout, { content_query }), content_query).toEqual(expected);
    }
  });

  test("filters by system, type and segment combine", async () => {
    const { scout } = await twoOwners();
    await store(scout, "fact");
    await store(scout, "how", { type: "procedural", segment: "tool" });
    await store(scout, "glimpse", { system: "sensory", type: "iconic", segment: "tool" });
    expect(await listed(scout, { segment: "tool" })).toEqual(["glimpse", "how"]);
    expect(await listed(scout, { segment: "tool", system: "long_term" })).toEqual(["how"]);
    expect(await listed(scout, { type: "semantic" })).toEqual(["fact"]);
  });

  test("lists page by cursor or by number, but not by both", async () => {
    const { scout } = await remembered();
    const { meta, metadata } = (await scout.get("/agent/memories?limit=2")).body;
    expect(meta).toEqual(metadata);
    expect(await listed(scout, { cursor: meta.next_cursor })).toEqual(["private"]);
    expect(await listed(scout, { page: 2, page_size: 2 })).toEqual(["private"]);
    expect((await scout.get("/agent/memories?page_size=99")).body.meta.page_size).toBe(50);
    for (const query of ["limit=2&page=1", "cursor=nonsense"]) {
      expect((await scout.get(`/agent/memories?${query}`)).status).toBe(422);
    }
  });
});
