import Database from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { MINUTE } from "../../src/core/clock.js";
import { roomWithAgent } from "../support/workspace.js";

/** A whole table, or all that an agent was ever sent. */
const READS_FINISHED_WORK =
  /SCAN (deliveries|messages)\b|deliveries_finished \(agent_id=\?( AND room_id=\?)?\)/;

test("finding an agent's work and state never reads its finished deliveries", async () => {
  const prepare = vi.spyOn(Database.prototype, "prepare");
  onTestFinished(() => prepare.mockRestore());
  const { clock, alice, bot, room } = await roomWithAgent();
  await bot.mark(room, await alice.say(room, "First", bot), "processing", "failed");
  await bot.mark(room, await alice.say(room, "Second", bot), "processing");
  await bot.listen(`chat_room:${room}`, `agent_inbox:${bot.id}`);
  await bot.next(room);
  await bot.must("GET", "/agent/messages/next");
  await alice.say(room, "Third", bot);
  await clock.advance(30 * MINUTE);
  for (const path of ["/me/inbox", "/me/unread", `/me/chats/${room}/status`, `/me/agents/${bot.id}/status`]) {
    await alice.must("GET", path);
  }
  for (const path of ["context", "messages", "messages?status=all"]) {
    await bot.must("GET", `/agent/chats/${room}/${path}`);
  }

  const queries = [...new Set(prepare.mock.calls.map(([text]) => text))].filter((text) =>
    /"deliveries"/.test(text),
  );
  const store = prepare.mock.contexts.findLast((connection) => connection.open);
  const wasteful = queries.filter((text) => {
    const plan = store.prepare(`explain query plan ${text}`).all(text.match(/\?/g)?.map(() => "1") ?? []);
    return plan.some(({ detail }) => READS_FINISHED_WORK.test(detail));
  });
  expect(queries.length).toBeGreaterThan(5);
  expect(wasteful).toEqual([]);
});
