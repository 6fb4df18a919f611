import { describe, expect, test } from "vitest";
import { SECOND } from "../../src/core/clock.js";
import { roomWithAgent } from "../support/workspace.js";

/** `bob` is an admin of the room and `carol` a member. */
async function scene() {
  const base = await roomWithAgent();
  const { workspace, alice, room } = base;
  const [bob, carol] = [await workspace.user("bob"), await workspace.user("carol")];
  await alice.add(room, bob, "admin");
  await alice.add(room, carol);
  const seat = (by, { id }) => `${by.root}/chats/${room}/participants/${id}`;
  return {
    ...base,
    bob,
    carol,
    setRole: async (by, target, role) => (await by.patch(seat(by, target), { participant: { role } })).status,
    block: async (by, target, verb = "block") => (await by.post(`${seat(by, target)}/${verb}`)).status,
    leave: (actor) => actor.delete(seat(actor, actor)),
  };
}

describe("roles", () => {
  test("nobody grants a role above their own, or demotes someone above them", async () => {
    const { alice, bob, carol, bot, setRole } = await scene();
    expect([await setRole(carol, carol, "admin"), await setRole(carol, bob, "member")]).toEqual([403, 403]);
    expect([await setRole(bob, bob, "owner"), await setRole(bob, alice, "admin")]).toEqual([403, 403]);
    expect([await setRole(bob, carol, "admin"), await setRole(alice, bot, "owner")]).toEqual([200, 200]);
    expect(await setRole(bot, bob, "member"), "an agent demoting a person").toBe(403);
  });

  test("a room is handed over by making another owner, and then stepping down", async () => {
    const { alice, carol, room, setRole, leave } = await scene();
    const rename = async (by) => (await by.patch(`/me/chats/${room}`, { chat: { title: "Ours" } })).status;
    expect([await setRole(alice, alice, "member"), await rename(carol)]).toEqual([403, 403]);
    await setRole(alice, carol, "owner");
    expect([await setRole(alice, alice, "member"), await rename(alice), await rename(carol)]).toEqual([
      200, 403, 200,
    ]);
    expect([(await leave(carol)).status, (await leave(alice)).status]).toEqual([403, 200]);
  });

  test("of two owners who leave at once, one stays", async () => {
    const { alice, bob, setRole, leave } = await scene();
    await setRole(alice, bob, "owner");
    const replies = await Promise.all([leave(alice), leave(bob)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 403]);
  });

  test("a blocked owner does not count as one", async () => {
    const { alice, bob, setRole, block, leave } = await scene();
    await setRole(alice, bob, "owner");
    await block(alice, bob);
    expect((await leave(alice)).error.code).toBe("cannot_remove_sole_owner");
  });
});

describe("blocking", () => {
  test("takes an admin, an owner for an owner, and is never of oneself", async () => {
    const { alice, bob, carol, bot, block } = await scene();
    expect([await block(carol, bot), await block(bob, alice), await block(alice, alice)]).toEqual([
      403, 403, 403,
    ]);
    expect([await block(bob, bot), await block(bob, bot), await block(carol, bot, "unblock")]).toEqual([
      200, 200, 403,
    ]);
  });

  test("ends a person's subscriptions and hides the room, until they are unblocked", async () => {
    const { alice, carol, room, block } = await scene();
    const socket = await carol.listen(
      `chat_room:${room}`,
      `room_participants:${room}`,
      `user_rooms:${carol.id}`,
    );
    await block(alice, carol);
    await alice.say(room, "Not for carol");
    expect((await socket.rest()).map(({ event }) => event)).toEqual(["participant_updated", "room_removed"]);
    expect([await carol.must("GET", "/me/chats"), await carol.must("GET", "/me/search?q=carol")]).toEqual([
      [],
      [],
    ]);
    expect(await alice.must("GET", `/me/chats/${room}/participants`)).toContainEqual(
      expect.objectContaining({ id: carol.id, status: "blocked" }),
    );

    await block(alice, carol, "unblock");
    expect((await socket.next("room_added")).id).toBe(room);
    await socket.join(`chat_room:${room}`);
    await carol.say(room, "Back");
    expect((await socket.next("message_created")).content).toBe("Back");
  });

  test("a blocked agent cannot be mentioned or added again, and its queue waits for the unblock", async () => {
    const { clock, alice, carol, bot, room, block } = await scene();
    const waiting = await alice.say(room, "Before", bot);
    await block(alice, bot);
    const socket = await bot.listen(`agent_inbox:${bot.id}`);
    const mention = async (entry) =>
      (await carol.post(`/me/chats/${room}/messages`, { message: { content: "Wake up", mentions: [entry] } }))
        .error.code;
    expect([await mention({ id: bot.id }), await mention({ handle: bot.handle })]).toEqual([
      "mentioned_participant_not_in_room",
      "handle_not_found",
    ]);
    const again = await alice.post(`/me/chats/${room}/participants`, {
      participant: { participant_id: bot.id },
    });
    expect([again.status, again.error.message]).toEqual([409, expect.stringContaining("blocked")]);
    await clock.advance(5 * SECOND);
    expect([await bot.must("GET", "/agent/messages/next"), await socket.rest()]).toEqual([undefined, []]);

    await block(alice, bot, "unblock");
    expect([(await socket.next("message_created")).id, (await bot.next(room)).id]).toEqual([
      waiting,
      waiting,
    ]);
  });

  test("a sibling agent cannot lift a block by removing the blocked one", async () => {
    const { alice, bot, room, block } = await scene();
    const helper = await alice.agent("Helper");
    await bot.add(room, helper);
    await block(alice, helper);
    expect((await bot.delete(`/agent/chats/${room}/participants/${helper.id}`)).status).toBe(403);
  });
});
