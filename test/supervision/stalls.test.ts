import { describe, expect, test } from "vitest";
import { HOUR, inboxOf, MINUTE, queueOf, reached, SECOND, team } from "./scene.js";

describe("an agent that does not pick a mention up", () => {
  test("is offline after two minutes, once however many wait, also across a restart", async () => {
    const { workspace, alice, bot, room, inboxAfter } = await team();
    const first = await alice.say(room, "Build it", bot);
    const second = await alice.say(room, "And test it", bot);
    expect(await inboxAfter(119 * SECOND)).toEqual([]);
    await workspace.restart();
    const socket = await alice.listen(`user_inbox:${alice.id}`);
    const items = await inboxAfter(2 * SECOND);
    expect(items).toMatchObject([
      {
        kind: "stalled",
        cause: "offline",
        agent: { id: bot.id },
        sender: { id: alice.id },
        message_id: first,
        excerpt: "@Bot Build it",
      },
    ]);
    await workspace.clock.advance(HOUR);
    expect(await socket.rest()).toMatchObject([{ event: "item_added", payload: items[0] }]);

    for (const id of [first, second]) await bot.mark(room, id, "processing", "processed");
    expect(await inboxAfter(SECOND)).toEqual([]);
    expect((await socket.next("item_removed")).id).toBe(items[0].id);
  });

  test("is not listening while its socket has not joined the room", async () => {
    const { clock, alice, bot, room, inboxAfter } = await team();
    const watcher = await alice.listen(`user_inbox:${alice.id}`, `chat_room:${room}`);
    const id = await alice.say(room, "Build it", bot);
    const [offline] = await inboxAfter(2 * MINUTE);
    const socket = await bot.connect();
    expect(await inboxAfter(SECOND)).toMatchObject([{ id: offline.id, cause: "not_listening" }]);
    expect(await watcher.next("item_updated")).toMatchObject({ cause: "not_listening" });

    await socket.join(`chat_room:${room}`);
    await clock.advance(SECOND);
    await reached(watcher, id);
    expect(await inboxAfter(SECOND)).toEqual([]);
  });

  test("is silent if the push reached it, and offline once its socket closes", async () => {
    const { alice, bot, room, inboxAfter } = await team();
    const watcher = await alice.listen(`chat_room:${room}`, `room_participants:${room}`);
    const socket = await bot.listen(`chat_room:${room}`);
    await reached(watcher, await alice.say(room, "Build it", bot));
    expect(await inboxAfter(14 * MINUTE)).toEqual([]);
    expect(await inboxAfter(MINUTE)).toMatchObject([{ cause: "silent" }]);
    await socket.close();
    await watcher.next("agent_disconnected");
    expect(await inboxAfter(SECOND)).toMatchObject([{ cause: "offline" }]);
  });

  test("is left alone if it never marks anything but answers", async () => {
    const { alice, bot, room, inboxAfter } = await team();
    const watcher = await alice.listen(`chat_room:${room}`);
    await bot.listen(`chat_room:${room}`);
    await reached(watcher, await alice.say(room, "Build it", bot));
    await bot.say(room, "Built", alice);
    expect(await inboxAfter(10 * HOUR)).toEqual([]);
  });

  test("is left alone while it is stopped, or its room is archived", async () => {
    const { alice, bot, room, inboxAfter } = await team();
    await alice.say(room, "Build it", bot);
    for (const [pause, resume] of [
      ["agents/stop", "agents/play"],
      ["archive", "unarchive"],
    ]) {
      await alice.must("POST", `/me/chats/${room}/${pause}`);
      expect(await inboxAfter(HOUR)).toEqual([]);
      await alice.must("POST", `/me/chats/${room}/${resume}`);
      expect(await inboxAfter(2 * MINUTE)).toMatchObject([{ cause: "offline" }]);
    }
  });

  test("is left alone while it works through a backlog", async () => {
    const { alice, bot, room, inboxAfter } = await team();
    const ids = [];
    for (const job of ["one", "two", "three"]) ids.push(await alice.say(room, job, bot));
    for (const id of ids) {
      await bot.mark(room, id, "processing");
      expect(await inboxAfter(12 * MINUTE)).toEqual([]);
      await bot.mark(room, id, "processed");
      expect(await inboxAfter(MINUTE)).toEqual([]);
    }
  });

  test("is given an hour while it works in another room", async () => {
    const { alice, bot, room, inboxAfter, statusOf } = await team();
    const other = await alice.room(bot);
    await bot.mark(other, await alice.say(other, "First", bot), "processing");
    await alice.say(room, "Second", bot);
    for (let step = 0; step < 5; step++) {
      expect(await inboxAfter(11 * MINUTE)).toEqual([]);
      await bot.emit(other, "thought", "Working");
    }
    expect((await statusOf(bot)).state).toBe("busy_elsewhere");
    expect(await inboxAfter(5 * MINUTE)).toMatchObject([{ chat_room_id: room, kind: "stalled" }]);
  });
});

describe("a turn", () => {
  test("may last hours with silent minutes between events, and stalls after 15 with none", async () => {
    const { workspace, alice, bot, coder, room, inboxAfter } = await team();
    const id = await alice.say(room, "Build it", bot);
    await bot.mark(room, id, "processing");
    for (let step = 0; step < 9; step++) {
      expect(await inboxAfter(14 * MINUTE)).toEqual([]);
      await bot.emit(room, "tool_call", "{}");
    }
    await workspace.restart();
    expect(await inboxAfter(14 * MINUTE)).toEqual([]);
    await coder.emit(room, "thought", "Another agent's events do not count");
    expect(await inboxAfter(61 * SECOND)).toMatchObject([{ cause: "silent", message_id: id }]);
    await bot.emit(room, "tool_result", "{}");
    expect(await inboxAfter(SECOND)).toEqual([]);
  });

  test("follows the room's threshold, from the moment that it changes", async () => {
    const { alice, bot, room, inboxAfter, configure } = await team();
    await bot.mark(room, await alice.say(room, "Build it", bot), "processing");
    expect(await inboxAfter(5 * MINUTE)).toEqual([]);
    await configure({ silent_after_seconds: 60 });
    expect(await inboxAfter(SECOND)).toMatchObject([{ cause: "silent" }]);
    await configure({ silent_after_seconds: 3600 });
    expect(await inboxAfter(SECOND)).toEqual([]);
    expect(await inboxAfter(55 * MINUTE)).toMatchObject([{ cause: "silent" }]);
  });
});

describe("a room", () => {
  /** Each step is `[sender, text, recipient]`, and every agent finishes its turn. Resolves to the ids. */
  async function play(room, ...steps) {
    const ids = [];
    for (const [sender, text, ...recipients] of steps) {
      ids.push(await sender.say(room, text, ...recipients));
      for (const agent of recipients.filter(({ root }) => root === "/agent")) {
        await agent.mark(room, ids.at(-1), "processing", "processed");
      }
    }
    return ids;
  }

  test.each(["Implement the refund endpoint", "Over to you"])(
    "is quiet when nothing follows %j",
    async (text) => {
      const { workspace, alice, bot, coder, room, inboxAfter } = await team();
      const [handoff] = await play(room, [bot, text, coder], [coder, "On it", bot], [alice, "Watching"]);
      expect(await inboxAfter(14 * MINUTE)).toEqual([]);
      await workspace.restart();
      expect(await inboxAfter(61 * SECOND)).toMatchObject([
        {
          cause: "quiet",
          message_id: handoff,
          text: "The room has gone quiet since Bot handed off to Coder.",
        },
      ]);
      await coder.say(room, "The endpoint is live", alice);
      expect(await inboxAfter(SECOND)).toEqual([]);
    },
  );

  test("that ended by reporting to a person is finished, whatever thanks follow", async () => {
    const { alice, bot, coder, room, inboxAfter } = await team();
    await play(
      room,
      [alice, "Add refunds", bot],
      [bot, "Implement the refund endpoint", coder],
      [coder, "Implemented, with tests", bot],
      [bot, "Refunds are live", alice],
      [bot, "Thanks, great work on the refunds!", coder],
      [coder, "You're welcome", bot],
    );
    expect(await inboxAfter(10 * HOUR)).toEqual([]);
  });

  test("is not quiet while anyone works, and a handoff to an offline agent is reported as that alone", async () => {
    const { bot, coder, room, inboxAfter } = await team();
    const id = await bot.say(room, "Implement the refund endpoint", coder);
    expect(await inboxAfter(HOUR)).toMatchObject([{ cause: "offline" }]);
    await coder.mark(room, id, "processing", "processed");
    for (let step = 0; step < 3; step++) {
      expect(await inboxAfter(14 * MINUTE)).toEqual([]);
      await coder.emit(room, "tool_call", "{}");
    }
    expect(await inboxAfter(15 * MINUTE)).toMatchObject([{ cause: "quiet" }]);
  });

  test("is still watched after a person retries the handoff", async () => {
    const { alice, bot, coder, room, inboxAfter } = await team();
    const id = await bot.say(room, "Implement the refund endpoint", coder);
    const copy = await alice.must("POST", `/me/chats/${room}/messages/${id}/deliveries/${coder.id}/retry`);
    await coder.mark(room, copy.id, "processing", "processed");
    expect(await inboxAfter(16 * MINUTE)).toMatchObject([{ cause: "quiet", message_id: copy.id }]);
  });

  test.each(["before", "after"])(
    "is quiet when its agent is deleted %s it takes the handoff up",
    async (when) => {
      const { alice, bot, coder, room, inboxAfter } = await team();
      const id = await bot.say(room, "Implement the refund endpoint", coder);
      if (when === "after") await coder.mark(room, id, "processing");
      await alice.must("DELETE", `/me/agents/${coder.id}?force=true`);
      expect(await inboxAfter(14 * MINUTE)).toEqual([]);
      expect(await inboxAfter(2 * MINUTE)).toMatchObject([
        { cause: "quiet", message_id: id, agent: { id: coder.id, name: "A deleted agent" } },
      ]);
      await alice.must("DELETE", `/me/chats/${room}/messages/${id}`);
      expect(await inboxAfter(SECOND)).toEqual([]);
    },
  );

  test("with no person in it finishes with a note", async () => {
    const { alice, bot, coder, inboxAfter } = await team();
    const room = await bot.room(coder);
    await play(room, [bot, "Implement the refund endpoint", coder]);
    expect(await inboxAfter(16 * MINUTE)).toMatchObject([{ cause: "quiet", chat_room_id: room }]);
    await coder.say(room, "All finished");
    expect(await inboxAfter(HOUR)).toEqual([]);
    expect((await alice.get(`/me/chats/${room}`)).status).toBe(404);
  });
});

describe("the nudge", () => {
  test("is off by default, then mentions a silent agent once, also across a restart", async () => {
    const { workspace, clock, alice, bot, room, configure } = await team();
    const id = await alice.say(room, "Build it", bot);
    await bot.mark(room, id, "processing");
    await clock.advance(HOUR);
    expect(await queueOf(bot, room)).toEqual([id]);

    await configure({ nudge: true });
    const socket = await bot.listen(`chat_room:${room}`);
    await clock.advance(SECOND);
    const nudge = await socket.next("message_created");
    expect(nudge).toMatchObject({
      sender_name: "Bandstand",
      metadata: { nudge: { message_id: id, reply_to: alice.id } },
    });
    await workspace.restart();
    await bot.emit(room, "thought", "A sign of life, then silence again");
    for (let step = 0; step < 3; step++) await clock.advance(HOUR);
    expect(await queueOf(bot, room)).toEqual([id, nudge.id]);
    expect(await inboxOf(alice)).toMatchObject([{ cause: "silent" }]);
  });

  test("goes to the agent of an unanswered handoff, whose item stays until something is posted", async () => {
    const { clock, bot, coder, room, configure, inboxAfter } = await team();
    await configure({ nudge: true });
    await coder.mark(
      room,
      await bot.say(room, "Implement the refund endpoint", coder),
      "processing",
      "processed",
    );
    const items = await inboxAfter(16 * MINUTE);
    await coder.mark(room, (await coder.next(room)).id, "processing", "processed");
    await clock.advance(HOUR);
    expect(await inboxAfter(HOUR)).toEqual(items);
    expect(await queueOf(coder, room)).toEqual([]);
  });

  test("is not sent to an agent that cannot hear it", async () => {
    const { alice, bot, room, configure, inboxAfter } = await team();
    await configure({ nudge: true });
    const id = await alice.say(room, "Build it", bot);
    expect(await inboxAfter(HOUR)).toMatchObject([{ cause: "offline" }]);
    expect(await queueOf(bot, room)).toEqual([id]);
  });
});
