import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

test("people hear of roles, blocks, stops and archiving, and agents do not", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const other = await alice.agent("Other");
  await alice.add(room, other);
  const person = await alice.listen(`room_participants:${room}`);
  const agent = await bot.listen(`room_participants:${room}`);
  const seat = `/me/chats/${room}/participants/${other.id}`;

  await alice.must("PATCH", seat, { participant: { role: "admin" } });
  expect(await person.next("participant_updated")).toMatchObject({ id: other.id, role: "admin" });
  await alice.must("POST", `${seat}/block`);
  expect(await person.next("participant_updated")).toMatchObject({ id: other.id, status: "blocked" });
  await alice.must("POST", `/me/chats/${room}/agents/stop`);
  expect(await person.next("participant_updated")).toMatchObject({
    id: bot.id,
    connection_status: "connected",
  });
  await alice.must("POST", `/me/chats/${room}/archive`);
  expect(await person.next("room_status_changed")).toEqual({ id: room, status: "archived" });
  expect(await agent.rest()).toEqual([]);
});
