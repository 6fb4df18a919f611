import { expect, test } from "vitest";
import { channels } from "../../src/contract/channels/index.js";
import { INSIDERS, SECRET, startCast } from "./cast.js";

const ofRoom = { subject: "room", allowed: INSIDERS };
const ofAgent = { subject: "ownerAgent", allowed: ["ownerAgent"] };
const ofPerson = { subject: "owner", allowed: ["owner"] };

const rows = {
  chat_room: ofRoom,
  room_participants: ofRoom,
  room_activity: ofRoom,
  room_tasks: ofRoom,
  room_settings: ofRoom,
  agent_rooms: ofAgent,
  agent_control: ofAgent,
  agent_inbox: ofAgent,
  agent_contacts: ofAgent,
  user_rooms: ofPerson,
  user_agents: ofPerson,
  user_contacts: ofPerson,
  user_inbox: ofPerson,
  user_unread: ofPerson,
  tasks: ofPerson,
};

test("every topic has a row", () => {
  expect(Object.keys(rows).sort()).toEqual(Object.keys(channels).sort());
});

test("each kind of caller joins what the table says, and an outsider hears nothing of the room on its own topics", async () => {
  const cast = await startCast();
  const { none, ...callers } = cast.callers;
  await expect(none.connect()).rejects.toMatchObject({ status: 403 });

  const outsiders = [];
  for (const [name, caller] of Object.entries(callers)) {
    const socket = await caller.connect();
    for (const [family, { subject, allowed }] of Object.entries(rows)) {
      const { response } = await socket.tryJoin(`${family}:${cast[subject].id ?? cast.room}`);
      expect
        .soft(response.reason, `${name} on ${family}`)
        .toBe(allowed.includes(name) ? undefined : "unauthorized");
      if (INSIDERS.includes(name) || subject === "room") continue;
      const { status } = await socket.tryJoin(`${family}:${caller.id}`);
      expect
        .soft(status, `${name} on its own ${family}`)
        .toBe(caller.root === cast[subject].root ? "ok" : "error");
    }
    if (!INSIDERS.includes(name)) outsiders.push(socket);
  }

  const { owner, ownerAgent, memberAgent, room, workspace } = cast;
  await owner.say(room, SECRET, memberAgent);
  await ownerAgent.emit(room, "attention", SECRET, { kind: "question" });
  await ownerAgent.must("POST", `/agent/chats/${room}/activity`, { working: true });
  await owner.must("POST", `/me/chats/${room}/tasks`, { subject: SECRET });
  await owner.must("POST", `/me/chats/${room}/agents/stop`);
  await workspace.clock.advance(60_000);
  await owner.must("DELETE", `/me/chats/${room}`);
  for (const socket of outsiders) {
    expect(JSON.stringify(await socket.rest())).not.toMatch(new RegExp(`${SECRET}|${room}`));
  }
});
