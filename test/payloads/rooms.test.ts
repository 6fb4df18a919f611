import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { iso, MINUTE } from "../../src/core/clock.js";
import { roomWithAgent } from "../support/workspace.js";

async function watched() {
  const base = await roomWithAgent();
  const { alice, bot, room } = base;
  const person = await alice.listen(`room_participants:${room}`, `user_rooms:${alice.id}`);
  const agent = await bot.listen(`room_participants:${room}`, `agent_rooms:${bot.id}`);
  /** The payload on the agent's socket, then on the person's. */
  const both = async (event) => [await agent.next(event), await person.next(event)];
  return { ...base, person, agent, both };
}

describe("Participant", () => {
  test("a person has no agent's fields and no email, and is named by profile or else by handle", async () => {
    const { workspace, alice, room, both } = await watched();
    const bob = await workspace.user("bob");
    const shape = { id: bob.id, type: "User", name: "bob", handle: "bob", role: "admin", status: "active" };
    await alice.add(room, bob, "admin");
    expect(await both("participant_added")).toStrictEqual([shape, { ...shape, connection_status: null }]);

    await bob.must("PUT", "/me/profile", {
      user: { first_name: "Second", last_name: "Person", bio: "Private" },
    });
    await alice.remove(room, bob);
    const named = { ...shape, name: "Second Person" };
    expect(await both("participant_removed")).toStrictEqual([named, { ...named, connection_status: null }]);
  });

  test("an agent is inactive whether connected or not, and only people learn which", async () => {
    const { workspace, alice, room, both } = await watched();
    const scout = await alice.agent("Scout");
    const shape = {
      id: scout.id,
      type: "Agent",
      name: "Scout",
      handle: "alice/scout",
      role: "member",
      status: "inactive",
      description: "An agent for tests",
      is_external: true,
      avatar_url: `${workspace.url}/avatars/${scout.id}.svg`,
    };
    await alice.add(room, scout);
    expect(await both("participant_added")).toStrictEqual([
      shape,
      { ...shape, connection_status: "disconnected" },
    ]);
    await scout.connect();
    await alice.remove(room, scout);
    expect(await both("participant_removed")).toStrictEqual([
      shape,
      { ...shape, connection_status: "connected" },
    ]);
  });

  test("a blocked agent's connection is not tracked", async () => {
    const { alice, room, both } = await watched();
    const scout = await alice.agent("Scout");
    await alice.add(room, scout);
    await scout.connect();
    await alice.must("POST", `/me/chats/${room}/participants/${scout.id}/block`);
    await alice.remove(room, scout);
    const [toAgent, toPerson] = await both("participant_removed");
    expect(toAgent.status).toBe("blocked");
    expect(toPerson).toStrictEqual({ ...toAgent, connection_status: null });
  });

  test("a deleted agent leaves under its own name", async () => {
    const { alice, room, both } = await watched();
    const scout = await alice.agent("Scout");
    await alice.add(room, scout);
    await alice.must("DELETE", `/me/agents/${scout.id}`);
    expect(await both("participant_removed")).toMatchObject(Array(2).fill({ id: scout.id, name: "Scout" }));
  });

  test("listings follow the agent's socket, and a takeover is no change", async () => {
    const { alice, bot, room, person } = await watched();
    const listed = async () =>
      (await alice.must("GET", `/me/chats/${room}/participants`)).map((each) => each.connection_status);
    expect(await person.next("agent_connected")).toStrictEqual({
      id: bot.id,
      chat_room_id: room,
      connected: true,
    });
    const newer = await bot.connect();
    expect([await listed(), await person.rest()]).toEqual([[null, "connected"], []]);
    await newer.close();
    expect(await person.next("agent_disconnected")).toStrictEqual({
      id: bot.id,
      chat_room_id: room,
      connected: false,
    });
    expect(await listed()).toEqual([null, "disconnected"]);
    expect(JSON.stringify(await bot.must("GET", `/agent/chats/${room}/participants`))).not.toContain(
      "connection",
    );
  });
});

describe("Room", () => {
  test("room_added has the same five fields for agents and people, with a title even before there is one", async () => {
    const { clock, alice, bot, both } = await watched();
    const task_id = randomUUID();
    const now = iso(clock.now());
    for (const [chat, expected] of [
      [{}, { title: "New chat", task_id: null }],
      [
        { title: "Launch", task_id },
        { title: "Launch", task_id },
      ],
    ]) {
      const { id } = await alice.must("POST", "/me/chats", { chat });
      await alice.add(id, bot);
      expect(await both("room_added")).toStrictEqual(
        Array(2).fill({ id, ...expected, inserted_at: now, updated_at: now }),
      );
    }
  });

  test("a deletion sends room_deleted, then room_removed with what Band's SDKs also require", async () => {
    const { clock, alice, room, person, agent, both } = await watched();
    const inserted_at = iso(clock.now());
    await clock.advance(MINUTE);
    const updated_at = iso(clock.now());
    await alice.must("PATCH", `/me/chats/${room}`, { chat: { title: "Renamed" } });
    expect(await person.next("room_title_changed")).toStrictEqual({ id: room, title: "Renamed" });
    await clock.advance(MINUTE);
    await alice.must("DELETE", `/me/chats/${room}`);
    expect(await both("room_deleted")).toStrictEqual([{ id: room }, { id: room }]);
    const removed = { id: room, title: "Renamed", task_id: null, inserted_at, updated_at };
    expect(await both("room_removed")).toStrictEqual(
      Array(2).fill({ ...removed, status: "active", type: "direct", removed_at: iso(clock.now()) }),
    );
    expect(agent.frames.slice(-2).map((frame) => frame[3])).toEqual(["room_deleted", "room_removed"]);
  });
});
