import { Socket } from "phoenix";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { roomWithAgent } from "../support/workspace.js";

describe("access", () => {
  test("a participant's join succeeds, and an outsider's is unauthorized", async () => {
    const { workspace, alice, bot, room } = await roomWithAgent();
    const topic = `chat_room:${room}`;
    const answerTo = async (actor) => {
      const socket = await actor.connect();
      socket.send(["1", "1", topic, "phx_join", {}]);
      return socket.frame(() => true);
    };
    expect(await answerTo(bot)).toEqual(["1", "1", topic, "phx_reply", { status: "ok", response: {} }]);
    for (const outsider of [await alice.agent("Outsider"), await workspace.user("bob")]) {
      expect(await answerTo(outsider)).toEqual([
        "1",
        "1",
        topic,
        "phx_reply",
        { status: "error", response: { reason: "unauthorized" } },
      ]);
    }
  });

  test("a removed person hears of the removal, then nothing, and can leave but not join", async () => {
    const { workspace, alice, room } = await roomWithAgent();
    const bob = await workspace.user("bob");
    await alice.add(room, bob);
    const socket = await bob.listen(`chat_room:${room}`, `room_participants:${room}`, `user_rooms:${bob.id}`);
    await alice.remove(room, bob);
    await alice.say(room, "a secret");
    expect((await socket.next("participant_removed")).id).toBe(bob.id);
    expect((await socket.next("room_removed")).id).toBe(room);
    expect(await socket.rest()).toEqual([]);
    expect((await socket.call(null, `chat_room:${room}`, "phx_leave")).status).toBe("ok");
    expect((await socket.tryJoin(`chat_room:${room}`)).response.reason).toBe("unauthorized");
  });

  test("a join that races a removal hears nothing sent after it", async () => {
    const { workspace, alice, room } = await roomWithAgent();
    const bob = await workspace.user("bob");
    const socket = await bob.listen(`user_rooms:${bob.id}`);
    for (let round = 0; round < 15; round++) {
      await alice.add(room, bob);
      await Promise.all([alice.remove(room, bob), socket.tryJoin(`chat_room:${room}`)]);
      await alice.say(room, "a secret");
      await socket.next("room_removed");
    }
    expect((await socket.rest()).filter(({ event }) => event === "message_created")).toEqual([]);
  });
});

describe("what an agent gets", () => {
  test("text that mentions it, in the documented shape, from each room that it joined", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const second = await alice.room(bot);
    const socket = await bot.listen(`chat_room:${room}`, `chat_room:${second}`);
    const id = await alice.say(room, "@alice/bot hello", bot);
    const message = await socket.next("message_created");
    expect(message).toEqual({
      id,
      content: `@[[${bot.id}]] hello`,
      message_type: "text",
      sender_id: alice.id,
      sender_type: "User",
      sender_name: "alice",
      attachments: [],
      metadata: {
        status: "sent",
        mentions: [
          {
            id: bot.id,
            name: "Bot",
            handle: "alice/bot",
            type: "agent",
            kind: "mention",
            avatar_url: expect.any(String),
          },
        ],
      },
      inserted_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/),
      updated_at: message.inserted_at,
    });
    await alice.say(second, "and here", bot);
    expect((await socket.frame(() => true))[2]).toBe(`chat_room:${second}`);
  });

  test("nothing else: no own text, references, others' mentions, events, edits, states or deletions", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const other = await alice.agent("Other");
    await alice.add(room, other);
    const socket = await bot.listen(`chat_room:${room}`);
    const first = await alice.say(room, "first", bot);

    await bot.say(room, "my own words", alice);
    await alice.say(room, "@Bot is only named in the text", other);
    const mentions = [{ id: other.id }, { id: bot.id, kind: "reference" }];
    await alice.must("POST", `/me/chats/${room}/messages`, {
      message: { content: "ask @Bot later", mentions },
    });
    for (const type of ["tool_call", "tool_result", "thought", "error", "task"]) {
      await other.emit(room, type, `@[[${bot.id}]]`, { mentions: [{ id: bot.id, kind: "mention" }] });
    }
    await bot.mark(room, first, "processing", "processed");
    await alice.must("PATCH", `/me/chats/${room}/messages/${first}`, { message: { content: "edited" } });
    await alice.must("DELETE", `/me/chats/${room}/messages/${first}`);

    const last = await other.say(room, "last", bot);
    await socket.next("message_created", ({ id }) => id === last);
    expect((await socket.rest()).map(({ event, payload }) => [event, payload.id])).toEqual([
      ["message_created", first],
    ]);
  });

  test("a push comes only once REST can serve the message", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const socket = await bot.listen(`chat_room:${room}`);
    for (let round = 0; round < 10; round++) {
      const sending = alice.say(room, `message ${round}`, bot);
      const { id } = await socket.next("message_created");
      await bot.mark(room, id, "processing");
      expect(await sending).toBe(id);
    }
  });
});

test("people get every message and event, their own too, in the order of the history", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const socket = await alice.listen(`chat_room:${room}`);
  const posts = [
    () => alice.say(room, "to the agent", bot),
    () => bot.say(room, "a note"),
    () => bot.emit(room, "thought", "hm"),
  ];
  const ids = await Promise.all(Array.from({ length: 30 }, (_, index) => posts[index % 3]()));
  const pushed = [];
  for (const _ of ids) pushed.push((await socket.frame((frame) => frame[3].endsWith("_created")))[4].id);
  const history = await alice.must("GET", `/me/chats/${room}/messages?limit=100&sort_order=asc`);
  expect(pushed).toEqual(history.map(({ id }) => id));
  expect(pushed.toSorted()).toEqual(ids.toSorted());
});

test("the phoenix client joins, is woken, is refused elsewhere, and rejoins after a restart", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const socket = new Socket(`${workspace.url.replace("http", "ws")}/api/v1/socket`, {
    transport: WebSocket,
    params: { api_key: bot.apiKey, agent_id: bot.id },
  });
  socket.connect();
  onTestFinished(() => socket.disconnect());
  const channel = socket.channel(`chat_room:${room}`);
  const joining = channel.join();
  const joined = () => new Promise((resolve) => joining.receive("ok", resolve));
  const woken = () => new Promise((resolve) => channel.on("message_created", resolve));

  expect(await joined()).toEqual({});
  const [first, id] = await Promise.all([woken(), alice.say(room, "hello", bot)]);
  expect(first.id).toBe(id);
  await bot.mark(room, id, "processing", "processed");

  const foreign = socket.channel(`chat_room:${await alice.room()}`);
  expect(await new Promise((resolve) => foreign.join().receive("error", resolve))).toEqual({
    reason: "unauthorized",
  });
  foreign.leave();

  const rejoined = new Promise((resolve) => channel.on("phx_reply", resolve));
  await workspace.restart();
  await rejoined;
  const [second, again] = await Promise.all([woken(), alice.say(room, "again", bot)]);
  expect(second.id).toBe(again);
});
