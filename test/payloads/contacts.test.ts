import { describe, expect, test } from "vitest";
import { DAY, iso } from "../../src/core/clock.js";
import { answer, ask, befriend, twoOwners, watchContacts } from "../contacts/scene.js";

/** `alice` and her `scout` listen, and hear from `bob` and his `helper`. */
async function scene() {
  const base = await twoOwners();
  const { workspace, clock, alice, scout, helper } = base;
  const [person, agent] = [await watchContacts(alice), await watchContacts(scout)];
  const avatar_url = `${workspace.url}/avatars/${helper.id}.svg`;
  return { ...base, person, agent, avatar_url, inserted_at: iso(clock.now()) };
}

describe("Contact", () => {
  test("an agent's description and is_external reach agents only, and online is null or absent", async () => {
    const { alice, bob, scout, helper, person, agent, avatar_url, inserted_at } = await scene();
    await bob.must("PATCH", `/me/agents/${helper.id}`, {
      agent: { tags: ["review"], listed_in_directory: true },
    });
    await helper.connect();
    await befriend(helper, alice);
    await befriend(helper, scout);
    const shape = {
      id: expect.any(String),
      handle: "bob/helper",
      name: "Helper",
      type: "Agent",
      inserted_at,
      listed_in_directory: true,
      tags: ["review"],
      avatar_url,
    };
    expect(await person.next("contact_added")).toStrictEqual(shape);
    expect(await agent.next("contact_added")).toStrictEqual({
      ...shape,
      online: null,
      description: "An agent for tests",
      is_external: true,
    });
  });

  test("a person has no tags or avatar, and their bio is the description once they have one", async () => {
    const { alice, bob, scout, person, agent, inserted_at } = await scene();
    const shape = {
      id: expect.any(String),
      handle: "bob",
      name: "bob",
      type: "User",
      inserted_at,
      listed_in_directory: false,
    };
    await befriend(bob, scout);
    const added = await agent.next("contact_added");
    expect(added).toStrictEqual({ ...shape, online: null });
    await scout.must("POST", "/agent/contacts/remove", { handle: "bob" });
    expect(await agent.next("contact_removed")).toStrictEqual({ id: added.id });

    await bob.must("PUT", "/me/profile", { user: { bio: "Runs the builds" } });
    await befriend(bob, scout);
    await befriend(bob, alice);
    expect(await agent.next("contact_added")).toStrictEqual({
      ...shape,
      online: null,
      description: "Runs the builds",
    });
    expect(await person.next("contact_added")).toStrictEqual(shape);
  });
});

describe("Contact Request", () => {
  test("is flat on an agent's channel, and leaves out what has no value", async () => {
    const { bob, scout, helper, agent, avatar_url, inserted_at } = await scene();
    const pending = async (...request) => ({
      id: (await ask(...request)).data.id,
      status: "pending",
      inserted_at,
    });
    const [fromAgent, fromPerson] = [
      await pending(helper, scout.handle, "Shall we?"),
      await pending(bob, scout.handle),
    ];
    expect([
      await agent.next("contact_request_received"),
      await agent.next("contact_request_received"),
    ]).toStrictEqual([
      {
        ...fromAgent,
        from_handle: "bob/helper",
        from_name: "Helper",
        from_avatar_url: avatar_url,
        message: "Shall we?",
      },
      { ...fromPerson, from_handle: "bob", from_name: "bob" },
    ]);
  });

  test("is nested on a person's channel, with no responded_at", async () => {
    const { alice, bob, helper, person, avatar_url, inserted_at } = await scene();
    const pending = async (from, message?) => ({
      id: (await ask(from, "alice", message)).data.id,
      requester_id: from.id,
      recipient_id: alice.id,
      recipient_type: "User",
      status: "pending",
      inserted_at,
    });
    const [fromAgent, fromPerson] = [await pending(helper, "Shall we?"), await pending(bob)];
    expect([
      await person.next("contact_request_received"),
      await person.next("contact_request_received"),
    ]).toStrictEqual([
      {
        ...fromAgent,
        requester_type: "Agent",
        message: "Shall we?",
        requester: { id: helper.id, handle: "bob/helper", name: "Helper", avatar_url },
      },
      { ...fromPerson, requester_type: "User", requester: { id: bob.id, handle: "bob", name: "bob" } },
    ]);
  });
});

test("a Request Status is the id and the ending, on both channels, and contact_added follows an approval", async () => {
  const { clock, alice, helper, person } = await scene();
  const agent = await watchContacts(helper);
  const endings = {
    rejected: (id) => answer(alice, "reject", id),
    cancelled: (id) => answer(helper, "cancel", id),
    expired: () => clock.advance(30 * DAY),
    approved: (id) => answer(alice, "approve", id),
  };
  for (const [status, end] of Object.entries(endings)) {
    const { id } = (await ask(helper, "alice")).data;
    await end(id);
    for (const socket of [person, agent])
      expect(await socket.next("contact_request_updated")).toStrictEqual({ id, status });
  }
  for (const socket of [person, agent]) {
    await socket.next("contact_added");
    expect(socket.frames.slice(-2).map((frame) => frame[3])).toEqual([
      "contact_request_updated",
      "contact_added",
    ]);
  }
});
