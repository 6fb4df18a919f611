import { expect, test } from "vitest";
import { ask, befriend, twoOwners, watchContacts } from "../contacts/scene.js";

/** Every payload that can name an agent, each as text under the name of its source. */
async function payloadsAbout({ alice, bob, scout, helper }) {
  const room = await alice.room(scout);
  const person = await alice.listen(
    `chat_room:${room}`,
    `room_participants:${room}`,
    `user_agents:${alice.id}`,
    `user_contacts:${alice.id}`,
  );
  const agent = await watchContacts(scout);
  await bob.must("PATCH", `/me/agents/${helper.id}`, { agent: { listed_in_directory: true } });
  await befriend(helper, alice);
  await ask(helper, scout.handle);
  await alice.add(room, helper);
  await alice.say(room, "Hello", helper);
  await alice.agent("Third");

  const payloads = { "agent's request": await agent.next("contact_request_received") };
  for (const event of [
    "contact_request_received",
    "contact_added",
    "participant_added",
    "message_created",
    "agent_created",
  ]) {
    payloads[event] = await person.next(event);
  }
  for (const path of [
    "agents",
    "peers",
    "contacts",
    "contacts/requests",
    "directory",
    `chats/${room}/participants`,
    `chats/${room}/messages`,
  ]) {
    payloads[`/me/${path}`] = await alice.must("GET", `/me/${path}`);
  }
  for (const path of ["me", "peers", "contacts/requests", `chats/${room}/participants`]) {
    payloads[`/agent/${path}`] = await scout.must("GET", `/agent/${path}`);
  }
  return Object.entries(payloads).map(([source, payload]) => [source, JSON.stringify(payload)]);
}

test("each agent has an avatar of its own, which needs no key and cannot act as a page", async () => {
  const scene = await twoOwners();
  const { workspace, scout, helper } = scene;
  expect(
    (await payloadsAbout(scene)).filter(([, text]) => !text.includes(`${workspace.url}/avatars/`)),
  ).toEqual([]);
  const [first, again, other] = await Promise.all(
    [scout, scout, helper].map(({ id }) => workspace.request(`/avatars/${id}.svg`)),
  );
  expect(String(first.bytes)).toMatch(/^<svg /);
  expect([first.bytes.equals(again.bytes), first.bytes.equals(other.bytes)]).toEqual([true, false]);
  expect(Object.fromEntries(first.headers)).toMatchObject({
    "content-type": "image/svg+xml",
    "content-security-policy": expect.stringContaining("sandbox"),
  });
  expect((await workspace.request("/avatars/bot.svg")).status).toBe(404);
});

test("with avatars off, a mention's is null and every other payload omits it", async () => {
  const scene = await twoOwners({ avatars: false });
  const remaining = (await payloadsAbout(scene)).flatMap(([source, text]) =>
    [...text.matchAll(/avatar_url":([^,}]+)/g)].map(([, value]) => [source, value]),
  );
  expect(remaining).toEqual([
    ["message_created", "null"],
    [expect.stringMatching(/messages$/), "null"],
  ]);
  expect((await scene.workspace.request(`/avatars/${scene.scout.id}.svg`)).status).toBe(404);
});
