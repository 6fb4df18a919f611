import { expect, test } from "vitest";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";

const ask = (actor, q, more = {}) => actor.get(`${actor.root}/search?${new URLSearchParams({ q, ...more })}`);

async function found(actor, q, more = {}) {
  const ids = [];
  for (let cursor = ""; cursor !== null; ) {
    const { status, data, body } = await ask(actor, q, { ...more, cursor });
    expect(status, q).toBe(200);
    ids.push(...data.map(({ id }) => id));
    cursor = body.metadata.next_cursor;
  }
  return ids;
}

test("a search finds what was just acknowledged, newest first across rooms, or in one room", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const other = await alice.room();
  const ids = [];
  for (const place of [room, other, room, other, room]) {
    ids.unshift(await alice.say(place, "Deploy the parser"));
    await alice.say(place, "Deploy something else");
  }
  expect(await found(alice, "PARSER deploy", { limit: 2 })).toEqual(ids);
  expect(await found(alice, "parser", { chat_id: other })).toEqual([ids[1], ids[3]]);
  expect((await ask(alice, "parser")).data[0]).toMatchObject({ chat_room_title: "Deploy the parser" });
  expect((await ask(bot, "parser", { chat_id: other })).status).toBe(404);
  expect((await ask(alice, "parser", { cursor: "nonsense" })).status).toBe(422);
});

test("accents, case, width and unspaced scripts match as people expect", async () => {
  const { alice, room } = await roomWithAgent();
  const hash = "ab12".repeat(20);
  const texts = {
    "creme BRULEE": "Crème brûlée",
    naïve: "A NAIVE plan",
    数据库: "我们的数据库坏了",
    서버: "서버가 다운됐어요",
    サーバー: "ｻｰﾊﾞｰを再起動",
    東京都: "東京都に行く",
    "🚀": "Shipped 🚀",
    [hash]: `Digest ${hash}`,
  };
  await alice.say(room, "東京と京都");
  for (const [q, text] of Object.entries(texts)) {
    const id = await alice.say(room, text);
    expect(await found(alice, q), q).toEqual([id]);
  }
});

test("whatever is typed is words, never syntax", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const id = await alice.say(room, "@Bot this or that, not near", bot);
  for (const q of [
    '"this',
    "this OR",
    "NOT that",
    "NEAR(this that)",
    "-this*",
    "this:^that",
    "this & !that\0",
    "{this},\\",
  ]) {
    expect(await found(alice, q), q).toEqual([id]);
  }
  const many = times(500, (index) => String.fromCharCode(0x4e00 + index)).join("");
  for (const q of ["", " ", '"', "%", "§pinned", `§r${room.slice(-8)}`, bot.id, "joined", many]) {
    expect(await found(alice, q), q).toEqual([]);
  }
  expect((await ask(alice, "a".repeat(501))).error.message).toContain("limit of 500");
});

test("tool events are found by the text inside their JSON", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const id = await bot.emit(
    room,
    "tool_result",
    String.raw`{"output": "\r\nroutes.py C:\\new caf\u00e9 \u0000\ud800"}`,
  );
  for (const q of ["routes.py", "new", "café"]) expect(await found(alice, q), q).toEqual([id]);
});

test("a person searches the rooms they are in, and no others", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  const bob = await workspace.user("bob");
  await bob.room();
  const id = await alice.say(room, "The secret");
  expect(await found(bob, "secret")).toEqual([]);
  await alice.add(room, bob);
  expect(await found(bob, "secret")).toEqual([id]);
  await alice.remove(room, bob);
  expect(await found(bob, "secret")).toEqual([]);
  await alice.must("DELETE", `/me/chats/${room}`);
  expect(await found(alice, "secret")).toEqual([]);
});

test("an agent finds only its own rows, its mentions, pins and an open transcript's text", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const peer = await alice.agent("Peer");
  await alice.add(room, peer);
  const mention = await alice.say(room, "A secret for you", bot);
  const own = await bot.emit(room, "thought", "My secret");
  const aside = await alice.say(room, "A secret for another", peer);
  await peer.emit(room, "thought", "Their secret");
  expect(await found(bot, "secret")).toEqual([own, mention]);

  await alice.must("PUT", `/me/chats/${room}/pins/${aside}`);
  expect(await found(bot, "secret")).toEqual([aside, own, mention]);
  await alice.must("DELETE", `/me/chats/${room}/pins/${aside}`);
  expect(await found(bot, "secret")).toEqual([own, mention]);

  await alice.must("PATCH", `/me/chats/${room}/settings`, { settings: { open_transcript: true } });
  expect(await found(bot, "secret")).toEqual([aside, own, mention]);
  await alice.remove(room, bot);
  expect(await found(bot, "secret")).toEqual([]);
});

test("edits and deletions count, before and after a message is indexed", async () => {
  const { clock, alice, room } = await roomWithAgent();
  for (const pause of [0, 1000]) {
    const [kept, gone] = [await alice.say(room, `draft${pause}`), await alice.say(room, `draft${pause}`)];
    await clock.advance(pause);
    await alice.must("PATCH", `/me/chats/${room}/messages/${kept}`, {
      message: { content: `final${pause}` },
    });
    await alice.must("DELETE", `/me/chats/${room}/messages/${gone}`);
    expect(await found(alice, `draft${pause}`)).toEqual([]);
    expect(await found(alice, `final${pause}`)).toEqual([kept]);
  }
});

test("each row is indexed once while sends, searches and the job overlap", async () => {
  const { clock, alice, room } = await roomWithAgent();
  const sendAndFind = async (index) => {
    const id = await alice.say(room, `burst item${index}`);
    if (index % 10 === 0) await clock.advance(1000);
    expect(await found(alice, `item${index}`)).toEqual([id]);
    return id;
  };
  const ids = await Promise.all(times(40, sendAndFind));
  expect((await found(alice, "burst")).sort()).toEqual(ids.sort());
});

test("rows that no node heard of are indexed, and results keep their order in a long room", async () => {
  const { workspace, clock, alice, room } = await roomWithAgent();
  const store = await openDirectly(workspace);
  const drafts = times(17_000, (index) => ({ sender: alice, content: index % 400 ? "hay" : "hay needle" }));
  const ids = await seedRows(store, room, drafts);
  await clock.advance(1000);
  const [{ indexed_seq }] = await store.reader.db.selectFrom("search_progress").selectAll().execute();
  expect(await store.reader.db.selectFrom("rooms").select("seq").execute()).toEqual([{ seq: indexed_seq }]);

  await alice.must("PATCH", `/me/chats/${room}/messages/${ids[0]}`, {
    message: { content: "Needle, edited" },
  });
  expect(await found(alice, "needle", { limit: 7 })).toEqual(
    ids.filter((_, index) => index % 400 === 0).reverse(),
  );
  expect((await ask(alice, "hay")).data.map(({ id }) => id)).toEqual(ids.slice(-20).reverse());
});

test("someone in hundreds of rooms still finds only their own", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  const bob = await workspace.user("bob");
  const rooms = await Promise.all(times(260, () => bob.room()));
  const id = await bob.say(rooms[0], "common");
  await seedRows(
    await openDirectly(workspace),
    room,
    times(2000, () => ({ sender: alice, content: "common" })),
  );
  await alice.say(room, "common");
  expect((await ask(alice, "common")).data).toHaveLength(20);
  expect(await found(bob, "common")).toEqual([id]);
});

test("the largest text of all-different words is indexed whole", async () => {
  const { alice, room } = await roomWithAgent();
  const text = times(100_000, (index) =>
    String.fromCharCode(0x4e00 + ((index * (1 + (index >> 14))) % 20_011)),
  ).join("");
  const id = await alice.say(room, text);
  expect(await found(alice, text.slice(-5))).toEqual([id]);
});
