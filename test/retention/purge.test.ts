import { readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY, MINUTE } from "../../src/core/clock.js";
import { WORD_TABLES } from "../../src/store/tables/search.js";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { onPostgres } from "../support/storage.js";
import { roomWithAgent } from "../support/workspace.js";
import { entry, fileOf, importAs } from "../transfer/files.js";
import { rowCount, tablesHolding } from "./remains.js";

const upload = (person, room, content) =>
  person.must("PUT", `/me/chats/${room}/files`, content, { "x-file-name": "notes.txt" });

/** A room with something of everything, all of it marked with `word`. Resolves to its ids, the room's first. */
async function furnishedRoom(alice, bot, word, rows) {
  const history = times(rows, (second) => entry(second, { content: `${word} row`, senderName: word }));
  const room = await importAs(alice, fileOf(history, `${word} room`));
  await alice.add(room, bot);
  const files = [await upload(alice, room, `${word} file`), await upload(alice, room, `${word} draft`)];
  const message = { content: `${word} text`, mentions: [{ id: bot.id }], attachment_ids: [files[0].id] };
  const sent = await alice.must("POST", `/me/chats/${room}/messages`, { message });
  await bot.mark(room, sent.id, "processing", "failed");
  await bot.emit(room, "attention", `${word} question`, { kind: "question" });
  await bot.emit(room, "task", "Usage", { band_usage: { input_tokens: 5, output_tokens: 5 } });
  const task = await bot.must("POST", `/agent/chats/${room}/tasks`, { subject: `${word} task` });
  await bot.must("POST", `/agent/chats/${room}/tasks/${task.id}`, { status: "in_progress" });
  await bot.must("PUT", `/agent/chats/${room}/board`, { goal_title: `${word} goal` });
  await alice.must("PUT", `/me/chats/${room}/read`, {});
  return [room, sent.id, task.id, ...files.map(({ id }) => id)];
}

test("a deleted room leaves no row in any table, and its neighbour keeps all of its own", async () => {
  const { workspace, clock, alice, bot } = await roomWithAgent();
  const doomed = await furnishedRoom(alice, bot, "Doomed", 1300);
  const kept = await furnishedRoom(alice, bot, "Spared", 3);
  await clock.advance(MINUTE);
  const store = await openDirectly(workspace);
  const before = await tablesHolding(store, "Spared", ...kept);
  expect(await tablesHolding(store, "Doomed", ...doomed)).toEqual(
    expect.arrayContaining([...before, "log_tallies", "search_entries", "file_chunks", "task_assignments"]),
  );

  await alice.must("DELETE", `/me/chats/${doomed[0]}`);
  await workspace.restart();
  await clock.advance(MINUTE);

  expect(await tablesHolding(store, "Doomed", ...doomed)).toEqual([]);
  expect(await tablesHolding(store, "Spared", ...kept)).toEqual(before);
  expect(await alice.must("GET", "/me/search?q=row")).toHaveLength(3);
  if (onPostgres) return;
  const indexed = await Promise.all(WORD_TABLES.map((table) => rowCount(store, table)));
  expect(indexed.reduce((sum, count) => sum + count)).toBe(await rowCount(store, "search_entries"));
});

test.skipIf(onPostgres)("on SQLite, purged text is overwritten in the file", async () => {
  const { workspace, clock, alice, bot, room } = await roomWithAgent();
  await bot.emit(room, "tool_result", "The Secret, at length. ".repeat(5000));
  await alice.must("DELETE", `/me/chats/${room}`);
  await clock.advance(MINUTE);
  // Closing the store folds the write-ahead log into the file.
  await workspace.restart();

  const { dataDir } = workspace.storage;
  const files = (await readdir(dataDir)).map((name) => readFileSync(join(dataDir, name)));
  expect(files.some((bytes) => bytes.includes("An agent for tests"))).toBe(true);
  expect(files.some((bytes) => bytes.includes("The Secret, at length"))).toBe(false);
});

test("an upload that no message carries is gone after a day", async () => {
  const { workspace, clock, alice, room } = await roomWithAgent();
  const [sent, forgotten] = [await upload(alice, room, "Sent"), await upload(alice, room, "Forgotten")];
  await alice.must("POST", `/me/chats/${room}/notes`, {
    message: { content: "Here", attachment_ids: [sent.id] },
  });
  await clock.advance(DAY + MINUTE);

  expect(await tablesHolding(await openDirectly(workspace), forgotten.id, "Forgotten")).toEqual([]);
  expect((await alice.get(`/me/chats/${room}/files/${sent.id}`)).bytes.toString()).toBe("Sent");
});

test("tool events go once they are older than the retention, and nothing else does", async () => {
  const { workspace, clock, alice, bot, room } = await roomWithAgent({ toolEventRetentionDays: 7 });
  const types = ["tool_call", "tool_result", "thought", "text"];
  const old = times(1200, (index) => ({
    sender: bot,
    type: types[index % 4],
    content: `Old ${types[index % 4]}`,
  }));
  await seedRows(await openDirectly(workspace), room, old);
  await clock.advance(6 * DAY);
  const recent = await bot.emit(room, "tool_call", "Recent tool");
  const total = async (actor, path) => (await actor.get(path)).body.metadata.total_count;
  expect(await total(alice, `/me/chats/${room}/messages`)).toBe(1201);

  await clock.advance(2 * DAY);
  expect(await total(alice, `/me/chats/${room}/messages`)).toBe(601);
  expect(await total(bot, `/agent/chats/${room}/context`)).toBe(601);
  expect(await alice.must("GET", `/me/chats/${room}/messages?message_type=tool_call`)).toMatchObject([
    { id: recent },
  ]);
  expect(await alice.must("GET", "/me/search?q=tool")).toMatchObject([{ id: recent }]);
});

test("by default, tool events are kept", async () => {
  const { clock, alice, bot, room } = await roomWithAgent();
  const id = await bot.emit(room, "tool_call", "Kept");
  await clock.advance(3650 * DAY);
  expect(await alice.must("GET", `/me/chats/${room}/messages`)).toMatchObject([{ id }]);
});

test.skipIf(onPostgres)(
  "on SQLite, purging most of the history merges its words out of the index",
  async () => {
    const { workspace, clock, alice } = await roomWithAgent();
    const room = await importAs(alice, fileOf(times(3000, (second) => entry(second, { content: "zebra" }))));
    const store = await openDirectly(workspace);
    expect(await tablesHolding(store, "zebra")).toContainEqual(expect.stringMatching(/^search_words/));
    await alice.must("DELETE", `/me/chats/${room}`);
    await clock.advance(MINUTE);
    expect(await tablesHolding(store, "zebra")).toEqual([]);
  },
);
