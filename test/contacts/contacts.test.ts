import { describe, expect, test } from "vitest";
import { befriend, contactsOf, twoOwners, watchContacts } from "./scene.js";

const edit = (owner, agent, changes) => owner.must("PATCH", `/me/agents/${agent.id}`, { agent: changes });

describe("contacts", () => {
  test("an owner and their agent are contacts from the start; siblings and colleagues are not", async () => {
    const { alice, scout } = await twoOwners();
    const socket = await watchContacts(alice);
    await alice.agent("Second");
    expect((await socket.next("contact_added")).handle).toBe("alice/second");
    expect(await contactsOf(alice)).toEqual(["alice/scout", "alice/second"]);
    expect(await contactsOf(scout)).toEqual(["alice"]);
  });

  test("each channel gets its own shape of a contact", async () => {
    const { workspace, alice, bob, scout, helper } = await twoOwners();
    await edit(bob, helper, { tags: ["review"], listed_in_directory: true });
    await bob.must("PUT", "/me/profile", { user: { bio: "Runs the builds" } });
    const [person, agent] = [await watchContacts(alice), await watchContacts(scout)];
    for (const from of [alice, scout]) for (const to of [helper, bob]) await befriend(from, to);

    const record = { id: expect.any(String), inserted_at: expect.any(String) };
    const ofBob = { ...record, handle: "bob", name: "bob", type: "User", listed_in_directory: false };
    const ofHelper = {
      ...record,
      handle: "bob/helper",
      name: "Helper",
      type: "Agent",
      listed_in_directory: true,
      tags: ["review"],
      avatar_url: `${workspace.url}/avatars/${helper.id}.svg`,
    };
    expect(await person.next("contact_added")).toEqual(ofHelper);
    expect(await person.next("contact_added")).toEqual(ofBob);
    expect(await agent.next("contact_added")).toEqual({
      ...ofHelper,
      online: null,
      description: "An agent for tests",
      is_external: true,
    });
    expect(await agent.next("contact_added")).toEqual({
      ...ofBob,
      online: null,
      description: "Runs the builds",
    });
  });

  test("listings say who has a socket open", async () => {
    const { alice, scout } = await twoOwners();
    const online = async (actor) => (await actor.must("GET", `${actor.root}/contacts`))[0].online;
    expect([await online(alice), await online(scout)]).toEqual([false, false]);
    await scout.connect();
    expect([await online(alice), await online(scout)]).toEqual([true, false]);
    await alice.connect();
    expect(await online(scout)).toBe(true);
  });

  test("a lookup reveals neither id nor email, which a contact does", async () => {
    const { alice, bob } = await twoOwners();
    const resolve = (handle) => alice.post("/me/contacts/resolve", { handle });
    expect((await resolve("@Bob")).data).toEqual({ handle: "bob", name: "bob", type: "User" });
    expect((await resolve("bob/helper")).data.type).toBe("Agent");
    expect([(await resolve("nobody")).status, (await resolve("no body")).status]).toEqual([404, 400]);
    await befriend(alice, bob);
    expect((await alice.must("GET", "/me/contacts"))[1]).toMatchObject({
      contact_id: bob.id,
      source: "request",
      user: { id: bob.id, email: "bob@bandstand.invalid" },
    });
  });

  test("removal ends both records, tells each side its own id, and keeps shared rooms", async () => {
    const { alice, bob, helper } = await twoOwners();
    const sockets = [await watchContacts(alice), await watchContacts(helper)];
    await befriend(alice, helper);
    const ids = await Promise.all(sockets.map(async (socket) => (await socket.next("contact_added")).id));
    const room = await alice.room(helper);

    expect((await bob.post("/me/contacts/remove", { contact_id: ids[0] })).status).toBe(404);
    expect((await helper.post("/agent/contacts/remove", {})).status).toBe(400);
    expect(await alice.must("POST", "/me/contacts/remove", { contact_id: ids[0] })).toEqual({
      status: "removed",
    });
    for (const [index, socket] of sockets.entries())
      expect(await socket.next("contact_removed")).toEqual({ id: ids[index] });
    expect([await contactsOf(alice), await contactsOf(helper)]).toEqual([["alice/scout"], ["bob"]]);
    const message = await alice.say(room, "Still here?", helper);
    expect((await helper.next(room)).id).toBe(message);

    await befriend(alice, helper);
    await helper.must("POST", "/agent/contacts/remove", { handle: "@alice" });
    expect((await helper.post("/agent/contacts/remove", { handle: "@alice" })).status).toBe(404);
  });

  test("a deleted agent's contacts hear that it is gone", async () => {
    const { bob, scout, helper } = await twoOwners();
    const socket = await watchContacts(scout);
    await befriend(scout, helper);
    await bob.must("DELETE", `/me/agents/${helper.id}`);
    const { id } = await socket.next("contact_added");
    expect(await socket.next("contact_removed")).toEqual({ id });
  });

  test("a disabled contact is hidden until they are enabled", async () => {
    const { alice, bob, helper } = await twoOwners();
    await befriend(alice, helper);
    await alice.must("PATCH", `/admin/users/${bob.id}`, { user: { disabled: true } });
    expect(await contactsOf(alice)).toEqual(["alice/scout"]);
    await alice.must("PATCH", `/admin/users/${bob.id}`, { user: { disabled: false } });
    expect(await contactsOf(alice)).toEqual(["alice/scout", "bob/helper"]);
  });
});

describe("peers", () => {
  const peersOf = async (actor, query = "") =>
    (await actor.must("GET", `${actor.root}/peers?${query}`)).map(({ handle }) => handle);

  async function mayAdd(actor, other) {
    const path = `${actor.root}/chats/${await actor.room()}/participants`;
    return (await actor.post(path, { participant: { participant_id: other.id } })).status === 201;
  }

  test("another owner's agent can be added only while it is a contact or shared, not for being listed", async () => {
    const { alice, bob, scout, helper } = await twoOwners();
    const who = async () => [await mayAdd(alice, helper), await mayAdd(scout, helper)];
    await edit(bob, helper, { listed_in_directory: true });
    expect(await who()).toEqual([false, false]);
    await edit(bob, helper, { shared_with_organization: true });
    expect(await who()).toEqual([true, true]);
    await edit(bob, helper, { shared_with_organization: false });
    await befriend(alice, helper);
    expect(await who()).toEqual([true, false]);
    await alice.must("POST", "/me/contacts/remove", { contact_id: helper.id });
    expect(await who()).toEqual([false, false]);
  });

  test("each peer is listed once, the registry before contacts", async () => {
    const { alice, bob, scout } = await twoOwners();
    await alice.agent("Second");
    await befriend(bob, scout);
    expect(await bob.must("GET", "/me/peers")).toMatchObject([
      { handle: "alice", source: "registry", is_contact: false },
      { handle: "bob/helper", source: "registry", is_contact: true },
      { handle: "alice/scout", source: "contact", is_contact: true },
    ]);
    expect(await peersOf(scout)).toEqual(["alice", "alice/second", "bob"]);
  });

  test("an agent without registry access neither sees nor adds its siblings", async () => {
    const { alice, scout } = await twoOwners();
    const second = await alice.agent("Second");
    await edit(alice, scout, { registry_access: false });
    expect(await peersOf(scout)).toEqual(["alice", "bob"]);
    expect([await mayAdd(scout, second), await mayAdd(second, scout)]).toEqual([false, true]);
  });

  test("the list filters by type and by room, but tells an outsider nothing of a room", async () => {
    const { alice, bob, scout } = await twoOwners();
    const room = await alice.room(scout);
    expect(await peersOf(alice, "type=Agent")).toEqual(["alice/scout"]);
    expect(await peersOf(alice, `not_in_chat=${room}`)).toEqual(["bob"]);
    expect(await peersOf(bob, `not_in_chat=${room}`)).toEqual(["alice", "bob/helper"]);
  });
});

test("the directory holds only those who chose to be listed, and finds them by text", async () => {
  const { alice, bob, scout, helper } = await twoOwners();
  const found = async (query = "", actor = alice) =>
    (await actor.must("GET", `${actor.root}/directory?${query}`)).map(({ handle }) => handle);
  expect(await found("type=all")).toEqual([]);
  await edit(bob, helper, { listed_in_directory: true, tags: ["Übersetzung"] });
  await edit(alice, scout, { listed_in_directory: true });
  await bob.must("PUT", "/me/profile", { user: { listed_in_directory: true } });

  expect(await alice.must("GET", "/me/directory")).toMatchObject([
    { id: scout.id, is_contact: true },
    { id: helper.id, is_contact: false, tags: ["Übersetzung"] },
  ]);
  expect(await found("type=User", scout)).toEqual(["bob"]);
  expect(await found("query=UBERSETZ")).toEqual(["bob/helper"]);
  expect(await found("query=%25")).toEqual([]);
  await alice.must("PATCH", `/admin/users/${bob.id}`, { user: { disabled: true } });
  expect(await found("type=all")).toEqual(["alice/scout"]);
});
