import { addressOf } from "../../src/contract/route.js";
import { routes } from "../../src/contract/routes/index.js";
import { Actor } from "../support/actor.js";
import { request } from "../support/http.js";
import { startWorkspace } from "../support/workspace.js";

/** In everything that the room holds, so that a reply which leaks any of it shows. */
export const SECRET = "confidential";
export const METRICS_TOKEN = "token-for-metrics";

export const INSIDERS = ["owner", "ownerAgent", "member", "memberAgent"];

/**
 * One caller of each standing towards a room, as a person and as an agent. Kinship must grant nothing,
 * so the removed and blocked agents belong to the room's owner, and the member agent to the stranger.
 */
export async function startCast() {
  const workspace = await startWorkspace({ metricsToken: METRICS_TOKEN });
  const callers = { admin: await workspace.user("admin", { admin: true }) };
  for (const name of ["owner", "member", "removed", "blocked", "stranger"])
    callers[name] = await workspace.user(name);
  const { owner, stranger } = callers;
  for (const name of ["ownerAgent", "removedAgent", "blockedAgent"]) callers[name] = await owner.agent(name);
  for (const name of ["memberAgent", "otherOwnersAgent"]) callers[name] = await stranger.agent(name);
  await stranger.must("PATCH", `/me/agents/${callers.memberAgent.id}`, {
    agent: { shared_with_organization: true },
  });

  async function furnishRoom() {
    const { ownerAgent, member, memberAgent, removed, removedAgent, blocked, blockedAgent } = callers;
    const { id: room } = await owner.must("POST", "/me/chats", { chat: { title: SECRET } });
    const others = [member, memberAgent, removed, removedAgent, blocked, blockedAgent];
    // Those who lose their seat held the highest role, and had work waiting.
    for (const actor of [ownerAgent, ...others])
      await owner.add(room, actor, [member, memberAgent].includes(actor) ? "member" : "owner");
    await owner.say(room, SECRET, ownerAgent, ...others);
    await ownerAgent.emit(room, "attention", SECRET, { kind: "question" });
    for (const actor of [removed, removedAgent]) await owner.remove(room, actor);
    for (const { id } of [blocked, blockedAgent])
      await owner.must("POST", `/me/chats/${room}/participants/${id}/block`);
    return room;
  }

  let count = 0;
  return {
    ...callers,
    workspace,
    callers: { none: new Actor(workspace, { id: "", handle: "", apiKey: "" }), ...callers },
    room: await furnishRoom(),
    furnishRoom,
    newName: () => `extra-${++count}`,
  };
}

/** Calls a route as `caller`. `given` holds the path's parameters, and may hold `room`, `query`, `body` and `headers`. */
export async function call({ workspace, room }, caller, key, given) {
  const { method, paths } = addressOf(key, routes[key]);
  const path = paths[0]
    .replace(/(?<=chats\/)\{\w+\}/, given.room ?? room)
    .replace(/\{(\w+)\}/g, (_, name) => given[name]);
  const reply = await request(`${workspace.nextUrl("request")}${path}?${new URLSearchParams(given.query)}`, {
    method,
    body: given.body,
    headers: { "x-api-key": caller.apiKey, ...given.headers },
  });
  await workspace.settle();
  return reply;
}
