import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { iso, MINUTE } from "../../src/core/clock.js";
import { roomWithAgent } from "../support/workspace.js";

const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z$/);

async function scene(settings = {}) {
  const base = await roomWithAgent(settings);
  const { workspace, alice, bot, room } = base;
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  await alice.must("PUT", "/me/profile", { user: { first_name: "Room", last_name: "Owner" } });
  const [person, agent] = [await alice.listen(`chat_room:${room}`), await bot.listen(`chat_room:${room}`)];
  return { ...base, bob, person, agent, read: (id) => alice.must("GET", `/me/chats/${room}/messages/${id}`) };
}

describe("Message", () => {
  test("has Band's fields on an agent's socket, and the room's id as well for people and in REST", async () => {
    const { workspace, alice, bob, bot, room, person, agent, read } = await scene();
    const { id } = await alice.must("POST", `/me/chats/${room}/messages`, {
      message: {
        content: "@alice/bot ask @bob",
        mentions: [{ id: bot.id }, { handle: "bob", kind: "reference" }],
      },
    });
    const pushed = await agent.next("message_created");
    const avatar_url = `${workspace.url}/avatars/${bot.id}.svg`;
    expect(pushed).toStrictEqual({
      id,
      content: `@[[${bot.id}]] ask @[[${bob.id}]]`,
      sender_id: alice.id,
      sender_type: "User",
      sender_name: "Room Owner",
      message_type: "text",
      metadata: {
        status: "sent",
        mentions: [
          { id: bot.id, name: "Bot", handle: "alice/bot", type: "agent", kind: "mention", avatar_url },
          { id: bob.id, name: "bob", handle: "bob", type: "user", kind: "reference", avatar_url: null },
        ],
      },
      attachments: [],
      inserted_at: TIME,
      updated_at: pushed.inserted_at,
    });
    const withRoom = { ...pushed, chat_room_id: room };
    expect(await person.next("message_created")).toStrictEqual(withRoom);
    expect(await read(id)).toMatchObject(withRoom);
    expect(await bot.must("GET", `/agent/chats/${room}/messages`)).toMatchObject([withRoom]);
  });

  test("updated_at moves with an edit, and not with a change of delivery state", async () => {
    const { clock, alice, bot, room, person } = await scene();
    const id = await alice.say(room, "Before", bot);
    const created = await person.next("message_created");
    await clock.advance(MINUTE);
    await bot.mark(room, id, "processing");
    const marked = await person.next(
      "message_updated",
      ({ metadata }) => metadata.delivery_status?.[bot.id].status === "processing",
    );
    expect(marked.updated_at).toBe(created.inserted_at);
    await alice.must("PATCH", `/me/chats/${room}/messages/${id}`, { message: { content: "After" } });
    expect(await person.next("message_updated", ({ content }) => content.endsWith("After"))).toStrictEqual({
      ...marked,
      content: `@[[${bot.id}]] After`,
      updated_at: iso(clock.now()),
    });
  });

  test("names are resolved when read: they follow a rename, outlast a removal, and end with a deletion", async () => {
    const { alice, bot, room, read } = await scene();
    const [asked, answered] = [await alice.say(room, "Question", bot), await bot.say(room, "Answer", alice)];
    await alice.must("PATCH", `/me/agents/${bot.id}`, { agent: { name: "Renamed" } });
    await alice.remove(room, bot);
    expect((await read(asked)).metadata.mentions).toMatchObject([{ name: "Renamed", handle: "alice/bot" }]);
    expect(await read(answered)).toMatchObject({ sender_type: "Agent", sender_name: "Renamed" });

    await alice.must("DELETE", `/me/agents/${bot.id}`);
    expect((await read(asked)).metadata.mentions).toStrictEqual([
      { id: bot.id, name: "Unknown", handle: null, type: null, kind: "mention", avatar_url: null },
    ]);
    expect(await read(answered)).not.toHaveProperty("sender_name");
  });

  test("a delegation names the person behind a message that wakes another owner's agent", async () => {
    const { clock, alice, bob, bot, room, agent, read } = await scene();
    const helper = await bob.agent("Helper");
    await bob.add(room, helper);
    const envelope = (message_id, originator) => ({
      version: 1,
      originator,
      message_id,
      minted_at: iso(clock.now()),
      hop: null,
    });
    for (const sender of [bob, helper]) {
      const id = await sender.say(room, "Across owners", bot);
      expect((await agent.next("message_created")).metadata.delegation).toStrictEqual(
        envelope(id, { uuid: bob.id, handle: "bob", display_name: "bob" }),
      );
    }
    const id = await bot.say(room, "And back", helper);
    expect((await read(id)).metadata.delegation).toStrictEqual(
      envelope(id, { uuid: alice.id, handle: "alice", display_name: "Room Owner" }),
    );
  });

  test("there is no delegation within one owner, to a person or for a reference, and a caller cannot supply one", async () => {
    const { alice, bob, bot, room, read } = await scene();
    const send = async (sender, mentions) => {
      const metadata = { delegation: { version: 1, originator: { uuid: randomUUID() } } };
      const message = { content: "Text", mentions, metadata };
      return (await read((await sender.must("POST", `/me/chats/${room}/messages`, { message })).id)).metadata;
    };
    expect(await send(alice, [{ id: bot.id }])).not.toHaveProperty("delegation");
    expect(await send(bob, [{ id: alice.id }, { id: bot.id, kind: "reference" }])).not.toHaveProperty(
      "delegation",
    );
    expect((await send(bob, [{ id: bot.id }])).delegation.originator.uuid).toBe(bob.id);
  });

  test("a deletion carries the message's id", async () => {
    const { alice, bot, room, person } = await scene();
    const id = await alice.say(room, "Mistake", bot);
    await alice.must("DELETE", `/me/chats/${room}/messages/${id}`);
    expect(await person.next("message_deleted")).toStrictEqual({ id, chat_room_id: room });
  });
});

describe("Event", () => {
  test("each type that can be posted arrives as it was stored, with no attachments", async () => {
    const { alice, bot, room, person, agent } = await scene();
    const content = '{"name": "read"} for @alice\r\n';
    const metadata = { kind: "review", nested: { list: [1, null] } };
    for (const [sender, sender_type, sender_name] of [
      [bot, "Agent", "Bot"],
      [alice, "User", "Room Owner"],
    ]) {
      for (const message_type of ["tool_call", "tool_result", "thought", "error", "task", "attention"]) {
        const id = await sender.emit(room, message_type, content, metadata);
        const event = await person.next("event_created");
        expect(event).toStrictEqual({
          id,
          content,
          message_type,
          sender_id: sender.id,
          sender_type,
          sender_name,
          chat_room_id: room,
          thread_id: null,
          metadata,
          inserted_at: TIME,
          updated_at: event.inserted_at,
        });
      }
    }
    expect(await agent.rest()).toEqual([]);
  });

  test("thread_id is the sender's, and no metadata is an empty object", async () => {
    const { bot, room, person, read } = await scene();
    const thread_id = randomUUID();
    const event = { message_type: "thought", content: "Aside", metadata: null, thread_id };
    const { id } = await bot.must("POST", `/agent/chats/${room}/events`, { event });
    for (const row of [await person.next("event_created"), await read(id)]) {
      expect([row.thread_id, row.metadata]).toStrictEqual([thread_id, {}]);
    }
  });

  test("the server posts a participant event for each arrival and departure", async () => {
    const { alice, bob, bot, room, person } = await scene();
    await alice.remove(room, bot);
    await alice.remove(room, bob);
    await alice.add(room, bot);
    for (const [{ id }, name, type, action] of [
      [bot, "Bot", "Agent", "left"],
      [bob, "bob", "User", "left"],
      [bot, "Bot", "Agent", "joined"],
    ]) {
      expect(await person.next("event_created")).toStrictEqual({
        id: expect.any(String),
        content: `${name} ${action} the conversation`,
        message_type: "participant",
        sender_id: id,
        sender_type: type,
        sender_name: name,
        chat_room_id: room,
        thread_id: null,
        metadata: { action, participant_id: id, participant_name: name, participant_type: type },
        inserted_at: TIME,
        updated_at: TIME,
      });
    }
  });

  test("the server posts a system event under its own name, which history shows only when asked", async () => {
    const { alice, room, person } = await scene();
    await alice.must("PATCH", `/me/chats/${room}/settings`, { settings: { open_transcript: true } });
    const event = await person.next("event_created");
    expect(event).toMatchObject({
      message_type: "system",
      sender_name: "Bandstand",
      chat_room_id: room,
      thread_id: null,
    });
    const types = async (query) =>
      (await alice.must("GET", `/me/chats/${room}/messages${query}`)).map((row) => row.message_type);
    expect(await types("")).toEqual([]);
    expect(await types("?include=system")).toEqual(["system", "participant", "participant", "participant"]);
  });
});
