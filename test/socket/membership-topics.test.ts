import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

test("each socket joins its own topics, as SDKs do at start-up, and nobody else's", async () => {
  const { alice, bot } = await roomWithAgent();
  const sibling = await alice.agent("Sibling");
  const [person, agent] = [await alice.connect(), await bot.connect()];
  const status = async (socket, topic) => (await socket.tryJoin(topic)).status;
  for (const name of ["agent_rooms", "agent_contacts", "agent_control", "agent_inbox"]) {
    expect(await status(agent, `${name}:${bot.id}`)).toBe("ok");
    expect(await status(agent, `${name}:${sibling.id}`)).toBe("error");
    expect(await status(person, `${name}:${bot.id}`)).toBe("error");
  }
  for (const name of ["user_rooms", "user_contacts", "user_agents", "tasks"]) {
    expect(await status(person, `${name}:${alice.id}`)).toBe("ok");
    expect(await status(agent, `${name}:${alice.id}`)).toBe("error");
    expect(await status(agent, `${name}:${bot.id}`)).toBe("error");
  }
});

test("room_added reaches a room's creator and whoever is added, and the room can be joined at once", async () => {
  const { alice, bot } = await roomWithAgent();
  const [person, agent] = [
    await alice.listen(`user_rooms:${alice.id}`),
    await bot.listen(`agent_rooms:${bot.id}`),
  ];
  const creating = alice.room(bot);
  const added = await agent.next("room_added");
  expect((await agent.tryJoin(`chat_room:${added.id}`)).status).toBe("ok");
  expect(added).toMatchObject({ id: await creating, title: "New chat", task_id: null });
  expect((await person.next("room_added")).id).toBe(added.id);

  await alice.remove(added.id, bot);
  expect(await agent.next("room_removed")).toMatchObject({ id: added.id, status: "active", type: "direct" });
  expect(await person.rest()).toEqual([]);
});

test("room_participants tells everyone of arrivals and departures, and only people of presence", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const other = await alice.agent("Other");
  const agent = await bot.listen(`room_participants:${room}`);
  const person = await alice.listen(`room_participants:${room}`);
  await alice.add(room, other);
  await other.connect();
  await alice.remove(room, other);

  const whole = {
    id: other.id,
    type: "Agent",
    name: "Other",
    handle: "alice/other",
    role: "member",
    status: "inactive",
  };
  expect(await person.next("participant_added")).toMatchObject({
    ...whole,
    connection_status: "disconnected",
  });
  expect(await person.next("agent_connected", ({ id }) => id === other.id)).toMatchObject({
    connected: true,
  });
  expect(await person.next("participant_removed")).toMatchObject({
    ...whole,
    connection_status: "connected",
  });
  expect(await agent.next("participant_added")).toMatchObject(whole);
  expect(await agent.next("participant_removed")).not.toHaveProperty("connection_status");
  expect(await agent.rest()).toEqual([]);
});

test("room_updated tells a room's people, and nobody who left, of a new title or status", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  await alice.remove(room, bob);
  const [person, gone] = [
    await alice.listen(`user_rooms:${alice.id}`),
    await bob.listen(`user_rooms:${bob.id}`),
  ];
  await bot.say(room, "Plan the launch", alice);
  expect(await person.next("room_updated")).toMatchObject({
    id: room,
    title: "Plan the launch",
    status: "active",
  });
  await alice.must("POST", `/me/chats/${room}/archive`);
  expect(await person.next("room_updated")).toMatchObject({ id: room, status: "archived" });
  expect(await gone.rest()).toEqual([]);
});
