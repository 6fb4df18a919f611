import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { DAY, MINUTE } from "../../src/core/clock.js";
import { answer, ask, contactsOf, twoOwners, watchContacts } from "./scene.js";

const inserted_at = expect.any(String);

describe.each([
  ["a person to a person", "alice", "bob"],
  ["a person to an agent", "alice", "helper"],
  ["an agent to a person", "scout", "bob"],
  ["an agent to an agent", "scout", "helper"],
])("a request from %s", (_, fromName, toName) => {
  test("may be rejected, cancelled, left to expire and at last approved, and both sides hear each ending", async () => {
    const { clock, [fromName]: from, [toName]: to } = await twoOwners();
    const sockets = [await watchContacts(from), await watchContacts(to)];
    const endings = {
      rejected: (id) => answer(to, "reject", id),
      cancelled: (id) => answer(from, "cancel", id),
      expired: () => clock.advance(30 * DAY),
      approved: (id) => answer(to, "approve", id),
    };
    for (const [status, end] of Object.entries(endings)) {
      expect(await contactsOf(from)).not.toContain(to.handle);
      const { status: code, data } = await ask(from, `@${to.handle.toUpperCase()}`);
      expect([code, data.status]).toEqual([201, "pending"]);
      expect((await sockets[1].next("contact_request_received")).id).toBe(data.id);
      await end(data.id);
      for (const socket of sockets)
        expect(await socket.next("contact_request_updated")).toEqual({ id: data.id, status });
      expect((await answer(to, "approve", data.id)).status).toBe(409);
    }
    expect(await sockets[0].rest()).toMatchObject([
      { event: "contact_added", payload: { handle: to.handle } },
    ]);
    expect(await sockets[1].rest()).toMatchObject([
      { event: "contact_added", payload: { handle: from.handle } },
    ]);
    expect(await contactsOf(from)).toContain(to.handle);
    expect(await contactsOf(to)).toContain(from.handle);
  });
});

test("an agent gets a flat request and a person a nested one, without the fields that have no value", async () => {
  const { workspace, alice, bob, scout, helper } = await twoOwners();
  const [person, agent] = [await watchContacts(bob), await watchContacts(helper)];
  const avatar = `${workspace.url}/avatars/${scout.id}.svg`;
  const common = { id: expect.any(String), status: "pending", inserted_at };
  await ask(scout, helper.handle, "Pair up?");
  await ask(alice, helper.handle, null);
  await ask(scout, bob.handle);

  expect(await agent.next("contact_request_received")).toEqual({
    ...common,
    from_handle: "alice/scout",
    from_name: "Scout",
    from_avatar_url: avatar,
    message: "Pair up?",
  });
  expect(await agent.next("contact_request_received")).toEqual({
    ...common,
    from_handle: "alice",
    from_name: "alice",
  });
  expect(await person.next("contact_request_received")).toEqual({
    ...common,
    requester_id: scout.id,
    requester_type: "Agent",
    requester: { id: scout.id, handle: "alice/scout", name: "Scout", avatar_url: avatar },
    recipient_id: bob.id,
    recipient_type: "User",
  });
});

test("two who ask each other at once become contacts once", async () => {
  const { alice, helper } = await twoOwners();
  const replies = await Promise.all([ask(alice, helper.handle), ask(helper, alice.handle)]);
  expect(replies.map(({ data }) => data.status).sort()).toEqual(["approved", "pending"]);
  expect(await contactsOf(helper)).toEqual(["alice", "bob"]);
});

test("a request is refused for oneself, a contact, a repeat, and a malformed or unknown handle", async () => {
  const { alice, scout } = await twoOwners();
  for (const [from, contact] of [
    [alice, scout],
    [scout, alice],
  ]) {
    await ask(from, "bob");
    const statuses = {
      [from.handle]: 409,
      [contact.handle]: 409,
      bob: 409,
      "b ob": 400,
      "a/b/c": 400,
      "": 400,
      nobody: 404,
    };
    for (const [handle, status] of Object.entries(statuses))
      expect((await ask(from, handle)).status, handle).toBe(status);
    expect((await ask(from, "bob/helper", "x".repeat(501))).status).toBe(422);
  }
});

test("only the recipient or its owner answers, and only the sender cancels", async () => {
  const { alice, bob, scout, helper } = await twoOwners();
  const { id } = (await ask(scout, helper.handle)).data;
  for (const [actor, action] of [
    [scout, "approve"],
    [alice, "approve"],
    [alice, "reject"],
    [helper, "cancel"],
    [bob, "cancel"],
  ]) {
    expect((await answer(actor, action, id)).status).toBe(403);
  }
  expect((await answer(bob, "approve", randomUUID())).status).toBe(404);
  expect(await bob.must("GET", "/me/contacts/requests")).toMatchObject([
    { id, recipient: { handle: "bob/helper" } },
  ]);
  expect((await answer(bob, "approve", id)).data).toEqual({ id, status: "approved" });
  expect(await contactsOf(scout)).toEqual(["alice", "bob/helper"]);
});

test("an agent neither sees nor answers a request to its owner", async () => {
  const { alice, helper } = await twoOwners();
  const { id } = (await ask(alice, "bob")).data;
  expect((await helper.must("GET", "/agent/contacts/requests")).received).toEqual([]);
  expect((await answer(helper, "approve", id)).status).toBe(403);
});

test("an agent can name a request by the other side's handle", async () => {
  const { scout, helper } = await twoOwners();
  const respond = (actor, body) => actor.post("/agent/contacts/requests/respond", body);
  await ask(scout, helper.handle);
  expect((await respond(helper, { action: "approve" })).status).toBe(400);
  expect((await respond(helper, { action: "cancel", handle: scout.handle })).status).toBe(404);
  expect((await respond(scout, { action: "cancel", handle: helper.handle })).data.status).toBe("cancelled");
  await ask(scout, helper.handle);
  expect(
    (await respond(helper, { action: "approve", handle: "@alice/scout", request_id: null })).data.status,
  ).toBe("approved");
});

test("a request lasts 30 days, and once expired is listed for people but not for agents", async () => {
  const { workspace, clock, alice, bob, scout } = await twoOwners();
  await ask(alice, "bob");
  await ask(scout, "bob");
  await clock.advance(30 * DAY - MINUTE);
  expect(await bob.must("GET", "/me/contacts/requests")).toHaveLength(2);
  await workspace.restart();
  await clock.advance(MINUTE);
  expect(await bob.must("GET", "/me/contacts/requests")).toEqual([]);
  expect(await alice.must("GET", "/me/contacts/requests/sent")).toMatchObject([{ status: "expired" }]);
  expect((await scout.must("GET", "/agent/contacts/requests?sent_status=all")).sent).toEqual([]);
});

test("lists of requests are filtered by status, and an agent's are paged in each direction", async () => {
  const { alice, bob, scout, helper } = await twoOwners();
  await answer(bob, "reject", (await ask(scout, "bob")).data.id);
  await ask(scout, helper.handle);
  await ask(bob, scout.handle, "Hello");
  const pending = await scout.must("GET", "/agent/contacts/requests");
  expect(pending).toMatchObject({
    received: [{ from_handle: "bob", message: "Hello" }],
    sent: [{ to_handle: "bob/helper" }],
  });
  expect((await scout.get("/agent/contacts/requests?sent_status=all&page=2&page_size=1")).body).toMatchObject(
    {
      data: { received: [], sent: [{ to_handle: "bob", status: "rejected" }] },
      metadata: {
        page: 2,
        page_size: 1,
        received: { total: 1, total_pages: 1 },
        sent: { total: 2, total_pages: 2 },
      },
    },
  );

  await answer(bob, "reject", (await ask(alice, "bob")).data.id);
  await ask(alice, "bob");
  const rejected = await alice.must("GET", "/me/contacts/requests/sent?status=rejected");
  expect(rejected).toMatchObject([{ status: "rejected", responded_at: expect.any(String) }]);
});

test("pending requests are cancelled when one side is deleted or disabled", async () => {
  const { alice, bob, scout, helper } = await twoOwners();
  const socket = await watchContacts(alice);
  const spare = await bob.agent("Spare");
  const ids = [(await ask(spare, "alice")).data.id, (await ask(alice, helper.handle)).data.id];
  await bob.must("DELETE", `/me/agents/${spare.id}`);
  await alice.must("PATCH", `/admin/users/${bob.id}`, { user: { disabled: true } });
  for (const id of ids)
    expect(await socket.next("contact_request_updated")).toEqual({ id, status: "cancelled" });
  expect((await ask(scout, helper.handle)).status).toBe(404);
});
