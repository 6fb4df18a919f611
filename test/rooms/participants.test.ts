import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

async function scene() {
  const base = await roomWithAgent();
  const { workspace, room } = base;
  const add = async (by, { id }, role?) =>
    (await by.post(`${by.root}/chats/${room}/participants`, { participant: { participant_id: id, role } }))
      .status;
  const remove = async (by, { id }, from = room) =>
    (await by.delete(`${by.root}/chats/${from}/participants/${id}`)).status;
  return { ...base, bob: await workspace.user("bob"), carol: await workspace.user("carol"), add, remove };
}

test("any participant adds a peer as a member; higher roles take an equal one", async () => {
  const { alice, bob, carol, bot, add } = await scene();
  const [first, second] = [await alice.agent("First"), await alice.agent("Second")];
  expect(await add(bot, first)).toBe(201);
  expect(await add(bot, first)).toBe(409);
  expect(await add(bot, first, "admin")).toBe(403);
  expect(await add(alice, bob, "admin")).toBe(201);
  expect(await add(bob, carol, "owner")).toBe(403);
  expect(await add(bob, carol, "admin")).toBe(201);
  expect(await add(bob, second)).toBe(403);
  expect(await add(alice, { id: randomUUID() })).toBe(404);
  expect(await add(alice, second, "guest")).toBe(422);
});

test("adds that arrive together all land, and a double one lands once", async () => {
  const { alice, bot, room, add } = await scene();
  const agents = await Promise.all([1, 2, 3, 4, 5].map((n) => alice.agent(`Agent ${n}`)));
  const statuses = await Promise.all([...agents, ...agents].map((agent) => add(alice, agent)));
  expect(statuses.toSorted()).toEqual([...Array(5).fill(201), ...Array(5).fill(409)]);
  expect(await bot.must("GET", `/agent/chats/${room}/participants`)).toHaveLength(7);
  expect(await alice.must("GET", `/me/chats/${room}/participants?participant_type=User`)).toMatchObject([
    { id: alice.id, status: "active" },
  ]);
});

test("owners and admins remove others, and nobody below removes the owner", async () => {
  const { alice, bob, carol, add, remove } = await scene();
  await add(alice, bob, "admin");
  await add(alice, carol);
  expect(await remove(carol, bob)).toBe(403);
  expect(await remove(bob, alice)).toBe(403);
  expect(await remove(bob, carol)).toBe(200);
  expect(await remove(bob, carol)).toBe(404);
  expect(await remove(alice, bob)).toBe(200);
});

test("an agent never removes a person, and removes an agent that it added or whose room its owner runs", async () => {
  const { alice, bob, bot, add, remove } = await scene();
  expect(await remove(bot, alice, await bot.room(alice))).toBe(403);

  const sibling = await alice.agent("Sibling");
  await add(alice, sibling);
  expect(await remove(bot, sibling)).toBe(200);

  const bobs = await bob.room(alice);
  await alice.add(bobs, bot);
  await alice.add(bobs, sibling);
  expect(await remove(bot, sibling, bobs)).toBe(403);
  await alice.remove(bobs, alice).then(() => bob.remove(bobs, sibling));
  await bot.add(bobs, sibling);
  expect(await remove(bot, sibling, bobs)).toBe(200);
});

test("members leave, but cannot add themselves back, and the sole owner cannot leave", async () => {
  const { alice, bot, room, add, remove } = await scene();
  expect(await remove(bot, bot)).toBe(200);
  expect(await add(bot, bot)).toBe(404);
  expect(await add(alice, bot)).toBe(201);
  expect(await alice.delete(`/me/chats/${room}/participants/${alice.id}`)).toMatchObject({
    status: 403,
    error: { code: "cannot_remove_sole_owner" },
  });
});
