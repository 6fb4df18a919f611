import { describe, expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

const ids = (rows) => rows.map(({ id }) => id);

async function busyRoom() {
  const scene = await roomWithAgent();
  const { alice, bot, room } = scene;
  const other = await alice.agent("Other");
  await alice.add(room, other);
  const rows = {
    toBot: await alice.say(room, "for the bot", bot),
    toOther: await alice.say(room, "for the other", other),
    ownEvent: await bot.emit(room, "thought", "@Other stays as it is", { resume: { at: [1, null] } }),
    othersEvent: await other.emit(room, "tool_call", "{}"),
    ownText: await bot.say(room, "done", alice),
    note: await alice.say(room, "the specification"),
  };
  const context = async () => ids(await bot.must("GET", `/agent/chats/${room}/context`));
  return { ...scene, other, rows, context };
}

describe("an agent's context", () => {
  test("holds what it sent and text that mentions it, oldest first, in any state", async () => {
    const { bot, room, rows } = await busyRoom();
    await bot.mark(room, rows.toBot, "processing", "processed");
    const { body } = await bot.get(`/agent/chats/${room}/context`);
    expect(ids(body.data)).toEqual([rows.toBot, rows.ownEvent, rows.ownText]);
    expect(body.data[0].metadata.delivery_status[bot.id].status).toBe("processed");
    expect(body.data[1]).toMatchObject({
      content: "@Other stays as it is",
      metadata: { resume: { at: [1, null] } },
    });
    expect(body.meta).toEqual(body.metadata);
    expect(body.metadata).toMatchObject({ limit: 50, total_count: 3 });
  });

  test("is the same after the agent is removed and added again, and people can look through its eyes", async () => {
    const { alice, bot, room, context } = await busyRoom();
    const before = await context();
    await alice.remove(room, bot);
    expect((await bot.get(`/agent/chats/${room}/context`)).status).toBe(404);
    await alice.add(room, bot);
    expect(await context()).toEqual(before);
    expect(ids(await alice.must("GET", `/me/chats/${room}/participants/${bot.id}/context`))).toEqual(before);
  });

  test("holds pinned messages once, until they are unpinned", async () => {
    const { alice, bot, room, rows, context } = await busyRoom();
    for (const id of [rows.note, rows.toBot, rows.ownText])
      await alice.must("PUT", `/me/chats/${room}/pins/${id}`);
    expect(await context()).toEqual([rows.toBot, rows.ownEvent, rows.ownText, rows.note]);
    expect(ids(await bot.must("GET", `/agent/chats/${room}/pins`))).toEqual([
      rows.toBot,
      rows.ownText,
      rows.note,
    ]);
    await alice.must("DELETE", `/me/chats/${room}/pins/${rows.note}`);
    expect(await context()).toEqual([rows.toBot, rows.ownEvent, rows.ownText]);
  });

  test("holds no more than 50 pins, and no pinned event", async () => {
    const { alice, bot, room } = await roomWithAgent();
    const pin = async (id) => (await alice.put(`/me/chats/${room}/pins/${id}`)).status;
    expect(await pin(await bot.emit(room, "thought", "Private"))).toBe(422);
    const notes = await Promise.all(Array.from({ length: 51 }, () => alice.say(room, "Specification")));
    const statuses = await Promise.all(notes.map(pin));
    expect(statuses.filter((status) => status !== 200)).toEqual([422]);
    expect(await bot.must("GET", `/agent/chats/${room}/pins`)).toHaveLength(50);
  });

  test("cannot be widened by the agent pinning what it may not read", async () => {
    const { alice, bot, room, rows } = await busyRoom();
    expect((await bot.put(`/agent/chats/${room}/pins/${rows.toBot}`)).status).toBe(403);
    await alice.must("PATCH", `/me/chats/${room}/participants/${bot.id}`, { participant: { role: "owner" } });
    expect((await bot.put(`/agent/chats/${room}/pins/${rows.toOther}`)).status).toBe(404);
    expect((await bot.put(`/agent/chats/${room}/pins/${rows.toBot}`)).status).toBe(200);
  });
});

test("a person's history is newest first, and filters by type, by time and from a row", async () => {
  const { alice, room, rows } = await busyRoom();
  const history = (query) => alice.must("GET", `/me/chats/${room}/messages?${query}`);
  const all = await history("");
  expect(ids(all)).toEqual(Object.values(rows).reverse());
  expect(ids(await history("message_type=thought"))).toEqual([rows.ownEvent]);
  expect(ids(await history(`since=${all[2].inserted_at}`))).toEqual([rows.note, rows.ownText]);
  expect(ids(await history(`from=${rows.toOther}`))).toEqual([rows.toOther, rows.toBot]);
  expect(ids(await history(`from=${rows.ownText}&sort_order=asc`))).toEqual([rows.ownText, rows.note]);
});

describe("pagination", () => {
  async function longRoom() {
    const scene = await roomWithAgent();
    const sent = [];
    for (let n = 0; n < 25; n++) sent.push(await scene.alice.say(scene.room, `message ${n}`, scene.bot));
    return { ...scene, sent };
  }

  test("page numbers and cursors give the same rows, in every list of a room", async () => {
    const { alice, bot, room, sent } = await longRoom();
    for (const [actor, path, expected] of [
      [alice, `/me/chats/${room}/messages`, sent.toReversed()],
      [bot, `/agent/chats/${room}/messages`, sent],
      [bot, `/agent/chats/${room}/context`, sent],
    ]) {
      let cursor = "";
      for (const page of [1, 2, 3]) {
        const byNumber = (await actor.get(`${path}?page=${page}&page_size=10`)).body;
        const byCursor = (await actor.get(`${path}?cursor=${cursor}&limit=10`)).body;
        expect(ids(byNumber.data)).toEqual(expected.slice(page * 10 - 10, page * 10));
        expect(byCursor.data).toEqual(byNumber.data);
        expect(byNumber.metadata).toMatchObject({
          page,
          page_size: 10,
          total_count: 25,
          total_pages: 3,
          has_more: page < 3,
        });
        expect("page" in byCursor.metadata).toBe(page === 1);
        cursor = byCursor.metadata.next_cursor;
      }
      expect(cursor).toBeNull();
      expect(await actor.must("GET", `${path}?page=4&page_size=10`)).toEqual([]);
    }
  });

  test("a cursor skips and repeats nothing while others write", async () => {
    const { alice, bot, room, sent } = await longRoom();
    const writing = Promise.all(Array.from({ length: 40 }, (_, n) => alice.say(room, `late ${n}`, bot)));
    const seen = [];
    let cursor = "";
    while (cursor !== null) {
      const { data, metadata } = (await bot.get(`/agent/chats/${room}/context?limit=3&cursor=${cursor}`))
        .body;
      seen.push(...ids(data));
      cursor = metadata.next_cursor;
    }
    await writing;
    const all = ids(await bot.must("GET", `/agent/chats/${room}/context?limit=100`));
    expect(seen.length).toBeGreaterThanOrEqual(sent.length);
    expect(seen).toEqual(all.slice(0, seen.length));
  });

  test("sizes are clamped, an empty list has one page, and a foreign cursor is refused", async () => {
    const { alice, bot, room } = await longRoom();
    const path = `/me/chats/${room}/messages`;
    expect((await alice.get(`${path}?limit=5000`)).body.metadata.limit).toBe(100);
    expect((await alice.get(`/me/chats/${await alice.room(bot)}/messages`)).body.metadata).toMatchObject({
      total_count: 0,
      total_pages: 1,
    });
    const cursor = (await alice.get(path)).body.metadata.next_cursor;
    for (const query of [
      "cursor=junk",
      `cursor=${cursor}&sort_order=asc`,
      `cursor=${cursor}&since=2026-01-01T00:00:00Z`,
      "page=0",
      "limit=x",
    ]) {
      expect((await alice.get(`${path}?${query}`)).error.code).toBe("validation_error");
    }
  });
});
