import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { eventually, watchRoom } from "../sdk/scene.js";
import { temporaryFolder } from "../support/storage.js";
import { roomWithRunner, startRunner } from "./scene.js";

async function roomWithAcp(flags = [], more = {}) {
  const env = { STATE: temporaryFolder(), BANDSTAND_CONFIG_DIR: temporaryFolder(), ...more };
  const args = ["--acp", ...flags, "--", process.execPath, "test/runner/acp-agent.js"];
  const scene = await roomWithRunner(args, env);
  const { alice, bot, room, seen } = scene;
  return {
    ...scene,
    startAgain: () => startRunner(bot, args, env),
    outcome: () => readFileSync(join(env.STATE, "outcome"), "utf8"),
    inbox: () => alice.must("GET", "/me/inbox"),
    async askedPermission() {
      await alice.say(room, "permit", bot);
      return seen.question();
    },
    resolve(person, question, content) {
      const message = { content, mentions: [{ id: bot.id }], metadata: { resolves: question.id } };
      return person.must("POST", `/me/chats/${room}/messages`, { message });
    },
  };
}

test("thoughts, plans and tool calls are events, and what the agent says is one reply", async () => {
  const { bot, seen, answer } = await roomWithAcp();
  await answer("work");
  const rows = await seen.rowsFrom(bot);
  expect(rows.map(({ message_type }) => message_type)).toEqual([
    "thought",
    "task",
    "tool_call",
    "tool_result",
    "text",
  ]);
  const [thought, plan, call, result, reply] = rows.map(({ text }) => text);
  expect([thought, plan, reply]).toEqual(["Let me look.", "- [x] Read it", "@alice Reading.\n\nAll done."]);
  expect(JSON.parse(call)).toEqual({ name: "Read", args: { path: "a.txt" }, tool_call_id: "t1" });
  expect(JSON.parse(result)).toEqual({
    name: "Read",
    output: `${"\u0001".repeat(31_999)}…`,
    is_error: true,
    tool_call_id: "t1",
  });
  expect((await answer("setting")).text).toContain(
    "You are alice/bot in a chat room, and the message above is from alice.",
  );
});

test.each([
  ["resume", "one two three"],
  ["load", "one two three"],
  ["nothing", "three"],
])(
  "each room has a conversation, and a restarted agent that can take up %s recalls: %s",
  async (TAKES_UP, words) => {
    const { alice, bot, seen, answer, runner, startAgain } = await roomWithAcp([], { TAKES_UP });
    const other = await alice.room(bot);
    const seenOther = await watchRoom(alice, other);
    await answer("one");
    await alice.say(other, "elsewhere", bot);
    expect((await seenOther.said(bot)).text).toBe("@alice So far: elsewhere");
    const two = await alice.say(seen.room, "two", bot);
    expect((await seen.said(bot)).text).toBe("@alice So far: one two");
    await seen.reached(two, bot, "processed");

    expect(await runner.stop()).toBe(0);
    await startAgain();
    expect((await answer("three")).text).toBe(`@alice So far: ${words}`);
    const notices = (await seen.rowsFrom(bot)).filter(({ text }) => text.includes("starts a new one"));
    expect(notices).toHaveLength(TAKES_UP === "nothing" ? 1 : 0);
  },
);

test("a permission request is an inbox item that only the owner can grant", async () => {
  const { workspace, alice, bot, room, seen, inbox, askedPermission, resolve } = await roomWithAcp([
    "--allow-anyone",
  ]);
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  const question = await askedPermission();
  expect(question.content).toContain('````\nRun\n{\n  "command": "rm -r build ```"\n}\n````');
  expect(question.metadata.choices).toEqual(["Always allow", "yes", "no"]);

  await resolve(bob, question, "yes");
  expect((await seen.question()).content).toBe(question.content);
  const items = await inbox();
  expect(items.map(({ kind }) => kind)).toEqual(["attention"]);
  await resolve(alice, question, "always allow");
  expect((await seen.said(bot)).text).toBe("@alice always");
  expect(await inbox()).toEqual([]);
});

test("a plain yes grants once, any unlisted answer refuses, and a late one does nothing", async () => {
  const { alice, bot, seen, answer, askedPermission, resolve } = await roomWithAcp();
  await askedPermission();
  expect((await answer("Yes!")).text).toBe("@alice once");
  const question = await askedPermission();
  await resolve(alice, question, "yes, but only the cache");
  expect((await seen.said(bot)).text).toBe("@alice never");
  await resolve(alice, question, "yes");
  expect((await seen.said(bot)).text).toContain("no longer open");
});

test("permission is refused at once where the owner could not see the request", async () => {
  const { workspace, alice, bot } = await roomWithAcp(["--allow", "bob"]);
  const bob = await workspace.user("bob");
  await alice.must("PATCH", `/me/agents/${bot.id}`, { agent: { shared_with_organization: true } });
  const room = await bob.room(bot);
  const seen = await watchRoom(bob, room);
  await bob.say(room, "permit", bot);
  expect((await seen.event("error")).content).toContain("they are not in the room");
  expect((await seen.said(bot)).text).toBe("@bob never");
});

test("interrupt cancels the prompt and its open request, and the conversation goes on", async () => {
  const { alice, bot, room, seen, answer, askedPermission, outcome, inbox } = await roomWithAcp();
  const interrupt = () => alice.must("POST", `/me/chats/${room}/agents/interrupt`);
  await alice.say(room, "wait", bot);
  await seen.event("tool_call");
  await interrupt();
  await askedPermission();
  await interrupt();
  expect((await answer("next")).text).toBe("@alice So far: wait (cancelled) permit next");
  expect(outcome()).toBe("cancelled");
  await eventually(inbox).toEqual([]);
});

test("an agent that ignores a cancel, or dies, is started again", async () => {
  const { alice, bot, room, seen, answer } = await roomWithAcp([], { TAKES_UP: "resume" });
  await alice.say(room, "deaf", bot);
  await seen.event("tool_call");
  await alice.must("POST", `/me/chats/${room}/agents/interrupt`);
  expect((await answer("next")).text).toBe("@alice So far: deaf next");

  const { attempts } = await seen.reached(await alice.say(room, "crash", bot), bot, "processed");
  expect(attempts.map(({ error }) => error)).toEqual([
    "The program exited with code 7.\nout of memory",
    null,
  ]);
  expect((await seen.said(bot)).text).toBe("@alice recovered");
});

test("separate messages of one turn are separate paragraphs", async () => {
  const { answer } = await roomWithAcp();
  expect((await answer("twice")).text).toBe("@alice First part.\n\nSecond.");
});

test("a line that is too long for the protocol's library is named as the cause, and the agent is started again", async () => {
  const { alice, bot, room, seen } = await roomWithAcp([], { TAKES_UP: "resume" });
  const { attempts } = await seen.reached(await alice.say(room, "flood", bot), bot, "processed");
  expect(attempts.map(({ error }) => error)).toEqual([
    expect.stringContaining("The program sent a message of over 33554432 bytes."),
    null,
  ]);
});

test("a rerun after a crash asks for permission afresh", async () => {
  const { alice, bot, seen, runner, startAgain, askedPermission, resolve } = await roomWithAcp();
  const first = await askedPermission();
  await runner.stop("SIGKILL");
  await resolve(alice, first, "yes");
  await startAgain();
  await resolve(alice, await seen.question(), "no");
  expect((await seen.said(bot)).text).toBe("@alice never");
});

test("files and images go both ways, and a refusal or an error is said plainly", async () => {
  const { answer, failure, download } = await roomWithAcp();
  const create = { width: 2, height: 2, channels: 3, background: "red" };
  const { attachments } = await answer("files", [
    ["my notes.txt", Buffer.from("words")],
    ["red.png", await sharp({ create }).png().toBuffer()],
  ]);
  expect(attachments).toMatchObject([
    { name: "image-1.png", content_type: "image/png" },
    { name: "copy.txt" },
  ]);
  expect(await download(attachments[1])).toBe("words");
  expect((await answer("refuse")).text).toBe("@alice [The agent declined to go on.]");
  expect(await failure("expire")).toMatch(/Authentication required.*Sign in/);
});
