import { expect, test } from "vitest";
import { connectMcp, mcpScene } from "./client.js";

const texts = (rows) => rows.map(({ text }) => text);

test("a room is made, filled, renamed and left by names", async () => {
  const { alice, agent } = await mcpScene();
  await alice.agent("Helper");
  const { id } = await agent.use("manage_room", { action: "create", title: "Side" });
  expect((await agent.use("list_people")).peers.map(({ handle }) => handle)).toEqual([
    "@alice",
    "@alice/helper",
  ]);
  await agent.use("manage_room", { action: "add", room: "side", who: "@Alice/Helper" });
  await agent.use("manage_room", { action: "add", room: id, who: "alice", role: "owner" });
  await agent.use("manage_room", { action: "rename", room: "Side", title: "Review" });
  await agent.use("manage_room", { action: "remove", room: "Review", who: "helper" });
  expect((await agent.use("list_people", { room: "Review" })).participants).toMatchObject([
    { handle: "@alice/bot", type: "agent", you: true },
    { handle: "@alice", type: "person", role: "owner" },
  ]);
  await agent.use("manage_room", { action: "leave", room: "Review" });
  expect((await agent.use("list_rooms")).rooms).toMatchObject([{ title: "Launch" }]);
});

test("a title that two rooms have, and a handle that nobody has, are not guessed", async () => {
  const { person, room } = await mcpScene();
  expect(await person.refusal("send", { room, text: "@alice/boot go" })).toContain(
    "Its others are: @alice/bot",
  );
  const twin = await person.use("manage_room", { action: "create", title: "launch" });
  const refusal = await person.refusal("send", { room: "Launch", text: "Go" });
  for (const id of [room, twin.id]) expect(refusal).toContain(id);
});

test("an agent reads and finds only what it may see", async () => {
  const { workspace, alice, bot, person, agent, room } = await mcpScene();
  const secret = await alice.say(room, "The budget is secret");
  await alice.say(room, "Check the budget", bot);
  await agent.use("send", { room, kind: "thought", text: "Adding up" });
  expect(texts((await agent.use("read_room", { room })).messages)).toEqual([
    "@alice/bot Check the budget",
    "Adding up",
  ]);
  expect(await agent.refusal("read_room", { message_id: secret })).toContain("not_found");
  expect((await agent.use("search", { query: "budget" })).results).toMatchObject([
    { from: "@alice", text: "@alice/bot Check the budget", room: { title: "Launch" } },
  ]);
  expect((await person.use("search", { query: "BUDGET", room: "Launch" })).results).toHaveLength(2);
  expect((await person.use("read_room", { room })).messages).toHaveLength(2);
  expect((await person.use("read_room", { room, events: true })).messages[2]).toMatchObject({
    event: "thought",
  });

  const outsider = await connectMcp(await workspace.user("eve"));
  for (const input of [{ room }, { message_id: secret }])
    expect(await outsider.refusal("read_room", input)).toContain("not_found");
  expect((await outsider.use("search", { query: "budget" })).results).toEqual([]);
});

test("lists of long messages stay small, lead on by cursor, and show a search's match", async () => {
  const { alice, person, room } = await mcpScene();
  const filler = "word ".repeat(4000);
  for (let index = 0; index < 45; index++)
    await alice.say(room, `${index} ${filler}needle${index} ${filler}`);
  const latest = await person.use("read_room", { room, limit: 40 });
  expect(JSON.stringify(latest).length).toBeLessThan(50_000);
  expect(latest.messages[0]).toMatchObject({ shortened: true, text: expect.stringMatching(/^5 word/) });
  const earlier = await person.use("read_room", { room, cursor: latest.next_cursor });
  expect(earlier.messages.map(({ text }) => Number.parseInt(text, 10))).toEqual([0, 1, 2, 3, 4]);

  const [found] = (await person.use("search", { query: "Needle7" })).results;
  expect(found.text).toMatch(/^….* needle7 .*…$/);
});

test("the longest mention comes shortened, and is read whole in parts that cut no character", async () => {
  const { alice, bot, agent, room } = await mcpScene();
  const text = `@alice/bot ${"😀".repeat(99_000)}`;
  await alice.say(room, text, bot);
  const { mention } = await agent.use("wait_for_mention");
  expect([mention.shortened, [...mention.text].length]).toEqual([true, 40_000]);
  const parts = [];
  for (let offset = 0; offset !== undefined; ) {
    const { messages, next_offset } = await agent.use("read_room", { message_id: mention.id, offset });
    parts.push(messages[0].text);
    offset = next_offset;
  }
  expect([parts.every((part) => part.isWellFormed()), parts.join("") === text]).toEqual([true, true]);
});
