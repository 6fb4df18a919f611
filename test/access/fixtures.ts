import sharp from "sharp";
import { vi } from "vitest";
import { SECOND } from "../../src/core/clock.js";
import { Browser, PASSWORD, tokenOf } from "../accounts/browser.js";
import { ask, befriend } from "../contacts/scene.js";
import { SECRET } from "./cast.js";

// Each makes, for one caller who is allowed, the thing that a route acts on.

export const newPerson = (cast) => cast.workspace.user(cast.newName());
export const newAgent = (cast) => cast.owner.agent(cast.newName());
export const ownRoom = async (cast) => ({ room: await cast.furnishRoom() });
export const ownAgent = async (cast) => ({ id: (await newAgent(cast)).id });
export const memberAgent = (cast) => ({ id: cast.memberAgent.id });

export async function seatedPerson(cast) {
  const person = await newPerson(cast);
  await cast.owner.add(cast.room, person);
  return { id: person.id };
}

/** An admin, because a member agent may dismiss some plain member agents. */
export async function seatedAgent(cast) {
  const agent = await newAgent(cast);
  await cast.owner.add(cast.room, agent, "admin");
  return { id: agent.id };
}

export async function execution(cast) {
  const { id } = await seatedAgent(cast);
  const [{ id: execution_id }] = await cast.owner.must("GET", `/me/agents/${id}/executions`);
  return { id, execution_id };
}

export async function mention({ owner, ownerAgent, memberAgent, room }) {
  return { id: await owner.say(room, SECRET, ownerAgent, memberAgent), agent_id: memberAgent.id };
}

export async function openTurn(cast, agent) {
  const { id } = await mention(cast);
  await agent.mark(cast.room, id, "processing");
  return { id };
}

export async function task({ owner, room }) {
  return { id: (await owner.must("POST", `/me/chats/${room}/tasks`, { subject: SECRET })).id };
}

export async function image({ owner, room }) {
  const bytes = await sharp({ create: { width: 9, height: 9, channels: 3, background: "teal" } })
    .png()
    .toBuffer();
  return {
    file_id: (await owner.must("PUT", `/me/chats/${room}/files`, bytes, { "x-file-name": "a.png" })).id,
  };
}

export async function inboxItem({ workspace, ownerAgent, room }, person) {
  const asked = await ownerAgent.emit(room, "attention", SECRET, { kind: "question" });
  return vi.waitUntil(async () => {
    await workspace.clock.advance(SECOND);
    return (await person.must("GET", "/me/inbox")).find(({ message_id }) => message_id === asked);
  }, 20_000);
}

export const MEMORY = { system: "long_term", type: "semantic", segment: "user", thought: "Worth keeping" };

async function storeMemory({ ownerAgent }, fields) {
  return {
    id: (
      await ownerAgent.must("POST", "/agent/memories", { memory: { ...MEMORY, content: SECRET, ...fields } })
    ).id,
  };
}

export const privateMemory = (cast) => storeMemory(cast, { scope: "agent" });
export const memoryOfOwner = (cast) =>
  storeMemory(cast, { subject_id: cast.owner.id, chat_room_id: cast.room });

export async function archivedMemory(cast) {
  const { id } = await memoryOfOwner(cast);
  await cast.owner.must("POST", `/me/memories/${id}/archive`);
  return { id };
}

export async function requestReceived(cast, recipient) {
  return { id: (await ask(await newPerson(cast), recipient.handle)).data.id };
}

export async function requestSent(cast, sender) {
  return { id: (await ask(sender, (await newPerson(cast)).handle)).data.id };
}

export async function contact(cast, holder) {
  const other = await newPerson(cast);
  await befriend(other, holder);
  return { body: { handle: other.handle } };
}

async function invitation(cast) {
  const { user, link } = await cast.admin.must("POST", "/admin/users", { user: { handle: cast.newName() } });
  return { handle: user.handle, url: link.url };
}

export const signInLink = async (cast) => ({ body: { token: tokenOf((await invitation(cast)).url) } });

/** Hashing is slow on purpose, so one account serves every caller. */
export function login(cast) {
  cast.login ??= invitation(cast).then(async ({ handle, url }) => {
    const browser = new Browser(cast.workspace);
    await browser.follow(url);
    await browser.setPassword(PASSWORD);
    return { body: { login: handle, password: PASSWORD } };
  });
  return cast.login;
}
