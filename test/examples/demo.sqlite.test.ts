import { expect, test } from "vitest";
import { systemClock } from "../../src/core/clock.js";
import { startNode } from "../support/processes.js";
import { roomWithAgent } from "../support/workspace.js";

test("the demo completes a handoff between two agents and a person, and exits", async () => {
  const demo = startNode(["examples/demo.js"]);
  expect(await demo.exited, demo.stderr).toBe(0);
  expect(demo.stdout.split("\n").filter((line) => /^\w+: /.test(line))).toEqual([
    'you: @you/planner How many words are in "a mention is never lost"?',
    "Planner: @you/counter Please count: a mention is never lost",
    "Counter: @you/planner 5 words.",
    "Planner: @you Done: 5 words.",
  ]);
});

test("the agent on the plain phoenix package answers in old and new rooms, also after a restart", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent({ clock: systemClock });
  const env = { BANDSTAND_URL: workspace.url, BANDSTAND_API_KEY: bot.apiKey };
  async function ask(inRoom, text) {
    const watcher = await alice.listen(`chat_room:${inRoom}`);
    const id = await alice.say(inRoom, text, bot);
    const { content } = await watcher.next("message_created", ({ sender_id }) => sender_id === bot.id);
    await watcher.next(
      "message_updated",
      (m) => m.id === id && m.metadata.delivery_status[bot.id].processed_at,
    );
    return content;
  }

  const example = startNode(["examples/phoenix-agent.js"], { env });
  await example.printed(/is listening/);
  expect(await ask(room, "one")).toBe(`@[[${alice.id}]] You said: one`);
  expect(await ask(await alice.room(bot), "two")).toContain("You said: two");
  await workspace.restart();
  expect(await ask(room, "three")).toContain("You said: three");
  await bot.connect();
  expect(await example.exited).toBe(1);
  expect(example.stderr).toContain("took over");
});
