import { expect, test } from "vitest";
import { startProxy } from "./proxy.js";
import { gate, runAgent, watchedRoom, watchRoom } from "./scene.js";

const inboxOf = (person) => person.must("GET", "/me/inbox");

const asksOnDeploy =
  (options = {}) =>
  async (turn) => {
    if (turn.text !== "deploy") return `turn: ${turn.text}`;
    const { text, choice } = await turn.ask("Where to?", options);
    return `answer: ${choice ?? text}`;
  };

test("an answer from the inbox goes to the waiting turn, past the queue, and is no turn of its own", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  await runAgent(bot, asksOnDeploy({ choices: ["staging", "live"] }));
  await alice.say(room, "deploy", bot);
  await seen.question();
  await alice.say(room, "something else", bot);
  const [item] = await inboxOf(alice);
  await alice.must("POST", `/me/inbox/${item.id}/answer`, { message: { content: "Live." } });
  await alice.say(room, "last", bot);
  for (const text of ["answer: live", "turn: something else", "turn: last"])
    expect((await seen.said(bot)).text).toBe(`@alice ${text}`);
  expect(await inboxOf(alice)).toEqual([]);
});

test("a plain mention from the person who asked answers too, and another person's does not", async () => {
  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  await runAgent(bot, asksOnDeploy());
  await alice.say(room, "deploy", bot);
  await seen.question();
  await bob.say(room, "hello", bot);
  await alice.say(room, "the moon", bot);
  expect((await seen.said(bot)).text).toBe("@alice answer: the moon");
  expect((await seen.said(bot)).text).toBe("@bob turn: hello");
  expect(await inboxOf(alice)).toEqual([]);
});

test("a question outlasts restarts of the agent, and an answer given meanwhile is found", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const first = await runAgent(bot, asksOnDeploy());
  await alice.say(room, "deploy", bot);
  await seen.question();
  await first.close();
  await alice.say(room, "staging", bot);
  await runAgent(bot, asksOnDeploy());
  expect((await seen.said(bot)).text).toBe("@alice answer: staging");
  expect((await seen.rowsFrom(bot)).filter(({ text }) => text === "Where to?")).toHaveLength(1);
});

test("the answer to what an earlier run asked is no answer to a different question", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const asking = (question) => async (turn) =>
    turn.text === "go" && `${question} ${(await turn.ask(question)).text}`;
  await alice.say(room, "go", bot);
  for (const question of ["Keep it?", "Move it?"]) {
    const agent = await runAgent(bot, asking(question));
    await seen.question();
    await agent.close();
  }
  await alice.say(room, "yes", bot);
  await runAgent(bot, asking("Delete it?"));
  await seen.question();
  expect(await inboxOf(alice)).toHaveLength(1);
  await alice.say(room, "no", bot);
  expect((await seen.said(bot)).text).toBe("@alice Delete it? no");
});

test.each(["before", "after"])(
  "a signal withdraws a question %s the agent has heard that it is posted",
  async (when) => {
    const { workspace, alice, bot, room, seen } = await watchedRoom();
    const proxy = await startProxy(workspace.url);
    const patience = new AbortController();
    proxy.losesAnswer = ({ url }) => {
      if (url.includes(when === "before" ? "/events" : "/context")) patience.abort(new Error("Too late"));
      return false;
    };
    const handler = (turn) => turn.ask("Well?", { signal: patience.signal }).catch(({ message }) => message);
    await runAgent(bot, handler, { url: proxy.url });
    await alice.say(room, "go", bot);
    await seen.question();
    expect((await seen.said(bot)).text).toBe("@alice Too late");
    expect(await inboxOf(alice)).toEqual([]);
  },
);

test("a turn that waits for an answer leaves its slot to other rooms", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const other = await alice.room(bot);
  const seenOther = await watchRoom(alice, other);
  await runAgent(bot, asksOnDeploy(), { concurrency: 1 });
  await alice.say(room, "deploy", bot);
  await seen.question();
  await alice.say(other, "hello", bot);
  expect((await seenOther.said(bot)).text).toBe("@alice turn: hello");
});

test("an answer reaches the turn after the server has restarted", async () => {
  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const answer = gate();
  await runAgent(bot, async (turn) => answer.open(await turn.ask("Where to?")));
  await alice.say(room, "deploy", bot);
  await seen.question();
  await workspace.restart();
  await alice.say(room, "staging", bot);
  expect((await answer).text).toBe("staging");
});

test("a retried mention is a turn of its own, and no answer in its first sender's name", async () => {
  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  const delivery = `/me/chats/${room}/messages/${await alice.say(room, "yes", bot)}/deliveries/${bot.id}`;
  await alice.must("POST", `${delivery}/skip`);
  await runAgent(bot, asksOnDeploy({ from: alice.id, choices: ["yes", "no"] }));
  await alice.say(room, "deploy", bot);
  await seen.question();
  await bob.must("POST", `${delivery}/retry`);
  await alice.say(room, "no", bot);
  for (const text of ["answer: no", "turn: yes"]) expect((await seen.said(bot)).text).toBe(`@alice ${text}`);
});
