import { startWorkspace } from "../support/workspace.js";

/** Two people with an agent each. */
export async function twoOwners(settings = {}) {
  const workspace = await startWorkspace(settings);
  const alice = await workspace.user("alice", { admin: true });
  const bob = await workspace.user("bob");
  const [scout, helper] = [await alice.agent("Scout"), await bob.agent("Helper")];
  return { workspace, clock: workspace.clock, alice, bob, scout, helper };
}

export function ask(from, handle, message?) {
  return from.root === "/agent"
    ? from.post("/agent/contacts/add", { handle, message })
    : from.post("/me/contacts/requests", { contact_request: { recipient_handle: handle, message } });
}

export function answer(actor, action, id) {
  if (actor.root === "/agent")
    return actor.post("/agent/contacts/requests/respond", { action, request_id: id });
  const path = `/me/contacts/requests/${id}`;
  return action === "cancel" ? actor.delete(path) : actor.post(`${path}/${action}`);
}

export async function befriend(from, to) {
  await answer(to, "approve", (await ask(from, to.handle)).data.id);
}

export async function contactsOf(actor) {
  return (await actor.must("GET", `${actor.root}/contacts`)).map(
    (contact) => (contact.user ?? contact).handle,
  );
}

export const watchContacts = (actor) =>
  actor.listen(`${actor.root === "/agent" ? "agent" : "user"}_contacts:${actor.id}`);
