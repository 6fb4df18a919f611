import { expect, test } from "vitest";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";

/** A room long enough for two groups of blocks, and a model of it. */
async function longRoom() {
  const scene = await roomWithAgent();
  const { workspace, clock, alice, bot, room } = scene;
  const drafts = times(17_500, (index) => {
    if (index % 2500 === 7) return { sender: bot, type: "error" };
    if (index % 5 === 0)
      return { sender: alice, mentions: [bot], status: index % 35 ? "processed" : "pending" };
    if (index % 5 === 1) return { sender: bot };
    return index % 5 === 2 ? { sender: alice } : { sender: bot, type: "tool_call" };
  });
  const store = await openDirectly(workspace);
  const ids = await seedRows(store, room, drafts);
  await clock.advance(5000);
  const groups = store.reader.db.selectFrom("log_tallies").select("count").where("series", "=", "blocks");
  expect(await groups.where("level", "=", 1).execute()).toHaveLength(2);
  return { ...scene, rows: drafts.map((draft, index) => ({ type: "text", ...draft, id: ids[index] })) };
}

/** Compares pages at both ends, past the end and in between, and the cursor that follows each. */
async function expectList(actor, path, rows) {
  const size = 37;
  const ids = rows.map(({ id }) => id);
  const last = Math.ceil(ids.length / size);
  for (const page of new Set([1, last >> 1, Math.floor(last * 0.915), last, last + 1].filter(Boolean))) {
    const { data, body } = await actor.get(`${path}&page=${page}&page_size=${size}`);
    expect(body.metadata.total_count, path).toBe(ids.length);
    expect(
      data.map(({ id }) => id),
      path,
    ).toEqual(ids.slice((page - 1) * size, page * size));
    expect(body.metadata.has_more).toBe(page < last);
    if (page >= last || path.includes("since")) continue;
    const next = await actor.get(`${path}&cursor=${body.metadata.next_cursor}&limit=${size}`);
    expect(
      next.data.map(({ id }) => id),
      path,
    ).toEqual(ids.slice(page * size, (page + 1) * size));
  }
}

test("history keeps exact pages and counts across blocks, bounds and deletions", async () => {
  const { alice, room, rows } = await longRoom();
  for (const index of [17_400, 16_001, 2507, 3]) {
    await alice.must("DELETE", `/me/chats/${room}/messages/${rows.splice(index, 1)[0].id}`);
  }
  const path = `/me/chats/${room}/messages?`;
  await expectList(alice, path, [...rows].reverse());
  await expectList(alice, `${path}sort_order=asc`, rows);
  for (const type of ["error", "text", "thought"]) {
    await expectList(alice, `${path}message_type=${type}`, rows.filter((row) => row.type === type).reverse());
  }
  await expectList(alice, `${path}from=${rows[8123].id}`, rows.slice(0, 8124).reverse());
  const { inserted_at } = await alice.must("GET", `/me/chats/${room}/messages/${rows[777].id}`);
  await expectList(alice, `${path}since=${inserted_at}&sort_order=asc`, rows.slice(778));
  expect((await alice.get(`${path}include=system`)).body.metadata.total_count).toBe(rows.length + 2);
});

test("an agent's context and queue stay exact as old messages are marked, skipped, pinned and deleted", async () => {
  const { alice, bot, room, rows } = await longRoom();
  const moves = { 0: ["processing"], 35: ["processing", "failed"], 16100: ["processing", "processed"] };
  await Promise.all(
    Object.entries(moves).map(async ([index, statuses]) => {
      await bot.mark(room, rows[index].id, ...statuses);
      rows[index].status = statuses.at(-1);
    }),
  );
  for (const index of [2, 5, 9002]) {
    await alice.must("PUT", `/me/chats/${room}/pins/${rows[index].id}`);
    rows[index].pinned = true;
  }
  await alice.must("DELETE", `/me/chats/${room}/messages/${rows.splice(70, 1)[0].id}`);

  const context = rows.filter(({ sender, mentions, pinned }) => sender === bot || mentions || pinned);
  await expectList(bot, `/agent/chats/${room}/context?`, context);
  await expectList(bot, `/agent/chats/${room}/context?sort_order=desc`, context.reverse());
  const queue = (...statuses) => rows.filter(({ status }) => statuses.includes(status));
  const path = `/agent/chats/${room}/messages?status=`;
  await expectList(bot, path, queue("pending", "processing", "failed"));
  await expectList(bot, `${path}pending`, queue("pending", "failed"));
  for (const status of ["processing", "failed", "processed"])
    await expectList(bot, path + status, queue(status));

  await alice.must("DELETE", `/me/chats/${room}/participants/${bot.id}/queue`);
  await expectList(bot, path, []);
  await expectList(bot, `${path}processed`, queue("pending", "processing", "failed", "processed"));
});
