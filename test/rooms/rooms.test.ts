import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

describe.each(["alice", "bot"])("as %s", (who) => {
  async function scene() {
    const base = await roomWithAgent();
    return { ...base, actor: base[who], chats: `${base[who].root}/chats` };
  }

  test("a new room has its creator as owner and only participant", async () => {
    const { actor, chats } = await scene();
    const task_id = randomUUID();
    for (const [body, expected] of [
      [{}, { title: "New chat", task_id: null }],
      [{ chat: { title: null, task_id: null } }, { title: "New chat" }],
      [{ chat: { title: "  Launch ", task_id } }, { title: "Launch", task_id }],
    ]) {
      const { status, data } = await actor.post(chats, body);
      expect({ status, data }).toMatchObject({ status: 201, data: expected });
      expect(await actor.must("GET", `${chats}/${data.id}`)).toEqual(data);
      expect(await actor.must("GET", `${chats}/${data.id}/participants`)).toMatchObject([
        { id: actor.id, role: "owner" },
      ]);
    }
  });

  test("rooms are listed newest first, in pages", async () => {
    const { actor, chats, room } = await scene();
    const rooms = [room, await actor.room(), await actor.room()];
    const { data, metadata } = (await actor.get(`${chats}?page=2&page_size=2`)).body;
    expect(data.map(({ id }) => id)).toEqual([rooms[0]]);
    expect(metadata).toMatchObject({ page: 2, page_size: 2, total_count: 3, total_pages: 2 });
  });

  test("a title is one line of 1 to 120 characters", async () => {
    const { actor, chats } = await scene();
    const path = `${chats}/${await actor.room()}`;
    for (const title of [" ", "a\nb", "a\0b", "x".repeat(121)]) {
      expect((await actor.patch(path, { chat: { title } })).error.details).toHaveProperty("/title");
    }
    expect((await actor.must("PATCH", path, { chat: { title: "😀".repeat(120) } })).title).toBe(
      "😀".repeat(120),
    );
  });

  test("a room that the caller is not in does not exist", async () => {
    const { workspace, actor, chats } = await scene();
    const foreign = await (await workspace.user("bob")).room();
    for (const path of [
      foreign,
      `${foreign}/participants`,
      `${foreign}/messages`,
      randomUUID(),
      "nonsense",
    ]) {
      expect((await actor.get(`${chats}/${path}`)).error.code).toBe("not_found");
    }
  });
});

test("the first text titles a room, unless someone has named it", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const titleOf = async (id) => (await alice.must("GET", `/me/chats/${id}`)).title;
  await bot.emit(room, "thought", "events give no title");
  await alice.say(room, "@Bot, ask @Bot about the launch\nand more", bot);
  await alice.say(room, "a second message", bot);
  expect(await titleOf(room)).toBe("ask @Bot about the launch");

  const named = await alice.room(bot);
  await alice.must("PATCH", `/me/chats/${named}`, { chat: { title: "Named" } });
  await alice.say(named, "hello", bot);
  expect(await titleOf(named)).toBe("Named");
  expect((await bot.patch(`/agent/chats/${named}`, { chat: { title: "Mine" } })).status).toBe(403);
});

test("last_message_at moves with text and events, not with a rename", async () => {
  const { alice, bot, room, clock } = await roomWithAgent();
  const last = async () => (await alice.must("GET", `/me/chats/${room}`)).last_message_at;
  expect(await last()).toBeNull();
  await bot.emit(room, "thought", "hm");
  const first = await last();
  expect(Date.parse(first)).toBe(clock.now());
  await clock.advance(1000);
  await alice.must("PATCH", `/me/chats/${room}`, { chat: { title: "Named" } });
  expect(await last()).toBe(first);
});
