import { expect, test } from "vitest";
import { connectMcp, mcpScene, NOW } from "./client.js";

async function asked(text = "@alice/bot what is 2 + 2?") {
  const scene = await mcpScene();
  const { id } = await scene.person.use("send", { room: "Launch", text });
  const outcome = async () =>
    (await scene.person.use("wait_for_reply", { message_id: id, ...NOW })).recipients[0];
  return { ...scene, id, outcome };
}

/** Resolves once the server has begun to answer a call, and so is waiting. */
async function startWait({ server, apiKey }, name, input) {
  const response = await fetch(`${server.nextUrl("request")}/mcp`, {
    method: "POST",
    headers: {
      "x-api-key": apiKey,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
  });
  return { answer: response.text() };
}

test("a person asks, a waiting agent is woken, and its reply ends the person's wait", async () => {
  const { person, agent, room } = await mcpScene();
  const woken = agent.use("wait_for_mention");
  const { id, notified } = await person.use("send", { room: "launch", text: "@alice/bot what is 2 + 2?" });
  expect(notified).toEqual(["@alice/bot"]);
  const answered = person.use("wait_for_reply", { message_id: id });
  expect(await woken).toMatchObject({
    mention: { id, from: "@alice", text: "@alice/bot what is 2 + 2?" },
    room: { id: room, title: "Launch" },
  });
  expect(await agent.use("reply", { message_id: id, text: "4" })).toMatchObject({
    notified: ["@alice"],
    finished: true,
  });
  expect((await answered).recipients).toMatchObject([
    { recipient: "@alice/bot", state: "replied", replies: [{ from: "@alice/bot", text: "@alice 4" }] },
  ]);
  expect((await agent.use("wait_for_mention", NOW)).mention).toBeNull();
});

test("a mention whose result was lost is handed out again, in the same attempt", async () => {
  const { agent, alice, bot, room, id } = await asked();
  await agent.use("wait_for_mention");
  expect(await agent.use("wait_for_mention")).toMatchObject({ mention: { id }, next: /not ended/ });
  const { metadata } = await alice.must("GET", `/me/chats/${room}/messages/${id}`);
  expect(metadata.delivery_status[bot.id].attempts).toHaveLength(1);
});

test("a repeated reply posts once, however it is worded", async () => {
  const { agent, id, outcome } = await asked();
  const first = await agent.use("reply", { message_id: id, text: "4" });
  expect(await agent.use("reply", { message_id: id, text: "4" })).toEqual(first);
  expect(await agent.use("reply", { message_id: id, text: "Four" })).toMatchObject({
    id: first.id,
    warning: expect.stringContaining("not posted"),
  });
  expect((await outcome()).replies).toHaveLength(1);
});

test("a failure reaches the asker, and comes back to the agent with its cause", async () => {
  const { agent, id, outcome } = await asked();
  await agent.use("wait_for_mention");
  expect(await agent.use("finish", { message_id: id, error: "No calculator" })).toEqual({ status: "failed" });
  expect(await outcome()).toMatchObject({ state: "failed", cause: "@alice/bot failed: No calculator" });
  expect(await agent.use("wait_for_mention")).toMatchObject({
    mention: { id },
    earlier_failure: "No calculator",
  });
  await agent.use("finish", { message_id: id });
  expect(await outcome()).toMatchObject({ state: "no_reply" });
});

test("the answer to an earlier mention is not taken for the reply", async () => {
  const { person, agent, id, outcome } = await asked();
  const second = await person.use("send", { room: "Launch", text: "And 3 + 3?" });
  await agent.use("reply", { message_id: id, text: "4" });
  expect((await outcome()).state).toBe("replied");
  const { recipients } = await person.use("wait_for_reply", { message_id: second.id, ...NOW });
  expect(recipients).toMatchObject([{ state: "waiting", replies: [] }]);
});

test("a handle in a reply hands the work on", async () => {
  const { alice, agent, room, id } = await asked();
  const checker = await alice.agent("Checker");
  await alice.add(room, checker);
  const { notified } = await agent.use("reply", { message_id: id, text: "4. @alice/checker please confirm" });
  expect(notified).toEqual(["@alice", "@alice/checker"]);
  const { mention } = await (await connectMcp(checker)).use("wait_for_mention");
  expect(mention).toMatchObject({ from: "@alice/bot", text: expect.stringContaining("please confirm") });
});

test("a question goes to the inbox, and its answer comes back as a mention", async () => {
  const { person, agent, id, outcome } = await asked();
  await agent.use("wait_for_mention");
  await agent.use("send", { room: "Launch", kind: "question", text: "In which base?" });
  await agent.use("finish", { message_id: id });
  expect((await outcome()).cause).toBe("@alice/bot asked a question, which is in the inbox");
  const { items } = await person.use("inbox");
  expect(items).toMatchObject([{ kind: "attention", agent: "@alice/bot", excerpt: "In which base?" }]);
  expect(await person.refusal("inbox", { action: "retry", id: items[0].id })).toContain("of kind attention");
  await person.use("inbox", { action: "answer", id: items[0].id, text: "Ten" });
  expect((await agent.use("wait_for_mention")).mention.text).toBe("@alice/bot Ten");
  expect((await person.use("inbox")).items).toEqual([]);
});

test("a stopped agent is told so and posts nothing, and gets the mention after play", async () => {
  const { person, agent, id } = await asked();
  await agent.use("wait_for_mention");
  expect(await person.use("control_agents", { action: "stop", room: "Launch" })).toEqual({ agents_told: 1 });
  expect(await agent.refusal("reply", { message_id: id, text: "4" })).toContain("stopped");
  expect((await person.use("read_room", { room: "Launch" })).messages).toHaveLength(1);
  expect((await agent.use("wait_for_mention", NOW)).mention).toBeNull();
  await person.use("control_agents", { action: "play", room: "Launch" });
  expect((await agent.use("wait_for_mention")).mention.id).toBe(id);
});

test("a stalled mention is explained, and can be retried, skipped or dismissed", async () => {
  const { person, clock, agent } = await asked();
  const stalled = async () => {
    await clock.advance(200_000);
    return (await person.use("inbox")).items[0];
  };
  const item = await stalled();
  expect(item).toMatchObject({ kind: "stalled", room: { title: "Launch" } });
  for (const input of [{ room: "Launch" }, { agent: "Bot" }, { room: "Launch", agent: "bot" }]) {
    const { statuses } = await person.use("agent_status", input);
    expect(statuses).toMatchObject([{ agent: "@alice/bot", state: "offline", mentions: { waiting: 1 } }]);
  }
  expect((await person.use("agent_status")).agents).toMatchObject([
    { handle: "@alice/bot", connected: false },
  ]);
  expect((await person.use("inbox", { action: "retry", id: item.id })).notified).toEqual(["@alice/bot"]);
  const { id } = await stalled();
  await person.use("inbox", { action: "dismiss", id });
  expect((await person.use("inbox")).items).toEqual([]);
  await person.use("inbox", { action: "skip", id });
  expect((await agent.use("wait_for_mention", NOW)).mention).toBeNull();
});

test("only its own mentions can be answered", async () => {
  const { alice, agent, room } = await mcpScene();
  const secret = await alice.say(room, "Not for the bot");
  expect(await agent.refusal("reply", { message_id: secret, text: "Hm" })).toBe(
    "not_found: Message not found.",
  );
  const own = await agent.use("send", { room, kind: "note", text: "Mine" });
  expect(await agent.refusal("finish", { message_id: own.id })).toContain("does not mention you");
});

test("a wait ends when its key is replaced, and gets nothing sent later", async () => {
  const { alice, bot, room } = await mcpScene();
  const { answer } = await startWait(bot, "wait_for_mention", {});
  await alice.must("POST", `/me/agents/${bot.id}/rotate-key`);
  await alice.say(room, "Secret", bot);
  expect(await answer).toContain("unauthorized");
});

test("a wait for a reply ends when the person leaves the room", async () => {
  const { workspace, alice, bot, room } = await mcpScene();
  const guest = await workspace.user("guest");
  await alice.add(room, guest);
  const { answer } = await startWait(guest, "wait_for_reply", {
    message_id: await guest.say(room, "Hi", bot),
  });
  await alice.remove(room, guest);
  expect(await answer).toContain("not_found");
});

test("a wait does not hold up a shutdown, and loses no mention", async () => {
  const { workspace, alice, bot, agent, room } = await mcpScene();
  const { answer } = await startWait(bot, "wait_for_mention", { wait_seconds: 300 });
  await workspace.restart();
  expect(await answer).toMatch(/again/i);
  const id = await alice.say(room, "Back?", bot);
  expect((await agent.use("wait_for_mention")).mention.id).toBe(id);
});
