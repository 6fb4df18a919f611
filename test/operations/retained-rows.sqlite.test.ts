import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { sqlitePath } from "../../src/store/open-store.js";
import { roomWithAgent } from "../support/workspace.js";

// Each test first has a batch read a row, and then makes what the server may remember of it untrue.

function fromAnotherProcess({ storage }, statement) {
  new Database(sqlitePath(storage.dataDir)).exec(statement).close();
}

const note = (actor, room) => actor.post(`/agent/chats/${room}/notes`, { message: { content: "Hello" } });

test("a key that another process has deleted cannot send", async () => {
  const { workspace, bot, room } = await roomWithAgent();
  expect((await note(bot, room)).status).toBe(201);

  fromAnotherProcess(workspace, `delete from credentials where actor_id = '${bot.id}'`);

  expect((await note(bot, room)).status).toBe(401);
});

test("a credential that expires between two sends cannot make the second", async () => {
  const { workspace, clock, bot, room } = await roomWithAgent();
  fromAnotherProcess(workspace, `update credentials set expires_at = ${clock.now() + 10}`);
  expect((await note(bot, room)).status).toBe(201);

  await clock.advance(10);

  expect((await note(bot, room)).status).toBe(401);
});

test("a mark whose commit failed leaves no open attempt", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  fromAnotherProcess(
    workspace,
    `create trigger refuse before insert on staged_writes when new.saves like '%"processing"%'
      begin select raise(abort, 'Refused'); end`,
  );
  const path = `/agent/chats/${room}/messages/${await alice.say(room, "Hello", bot)}`;

  expect((await bot.post(`${path}/processing`)).status).toBe(500);

  expect(workspace.logs.splice(0).filter(({ level }) => level === "error")).toHaveLength(1);
  expect((await bot.post(`${path}/processed`)).status).toBe(422);
});

test("a mark after an edit shows people the edited text", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const watcher = await alice.listen(`chat_room:${room}`);
  const id = await alice.say(room, "Before", bot);
  await alice.must("PATCH", `/me/chats/${room}/messages/${id}`, { message: { content: "After" } });
  await watcher.next("message_updated");

  await bot.mark(room, id, "processing");

  expect(await watcher.next("message_updated")).toMatchObject({
    content: expect.stringContaining("After"),
    metadata: { delivery_status: { [bot.id]: { status: "processing" } } },
  });
});
