import { expect, test } from "vitest";
import { cliScene, takeMention } from "./shell.js";

async function answer(agent, room, asker, text) {
  const { id } = await takeMention(agent);
  await agent.say(room, text, asker);
  await agent.mark(room, id, "processed");
}

test("--wait prints the reply alone, and not the answer to an earlier mention", async () => {
  const { alice, bot, room, clock, run } = await cliScene();
  const earlier = await alice.say(room, "What is 1 + 1?", bot);
  await takeMention(bot);
  const socket = await alice.listen(`chat_room:${room}`);
  const asking = run(["send", "launch", "@bot what is 2 + 2?", "--wait"]);
  await socket.next("message_created");
  await bot.say(room, "2", alice);
  await bot.mark(room, earlier, "processed");
  await clock.advance(1);
  await answer(bot, room, alice, "4\n\u001b[2Jdone");
  expect(await asking).toMatchObject({ code: 0, stdout: "4\n\ufffd[2Jdone\n" });
});

test("--wait waits for everyone, and its exit code tells of a failure", async () => {
  const { alice, bot, room, run } = await cliScene();
  const other = await alice.agent("Other");
  await alice.add(room, other);
  const asking = run("send Launch --wait --to bot --to @alice/other Ready?");
  await answer(bot, room, alice, "Yes");
  await other.mark(room, (await takeMention(other)).id, "failed");
  expect(await asking).toEqual({
    code: 2,
    stdout: "@alice/bot\n  Yes\n",
    stderr: expect.stringContaining("@alice/other failed: It broke"),
  });
});

test("--wait tells a turn without a reply from a timeout, and says why it timed out", async () => {
  const { bot, room, run } = await cliScene();
  const asking = run("send Launch Thanks --wait --json");
  await bot.mark(room, (await takeMention(bot)).id, "processed");
  const { code, stdout } = await asking;
  expect([code, JSON.parse(stdout).recipients]).toMatchObject([
    4,
    [{ handle: "alice/bot", state: "no_reply" }],
  ]);
  expect(await run("send Launch Hello? --timeout 0.1")).toEqual({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/No reply from @alice\/bot.*offline/),
  });
});

test("--wait outlasts a restart of the server", async () => {
  const { workspace, alice, bot, room, start } = await cliScene();
  const asking = start("send Launch Ready? --wait");
  const { id } = await takeMention(bot);
  await workspace.restart();
  await bot.say(room, "Yes", alice);
  await bot.mark(room, id, "processed");
  expect([await asking.exited, asking.stdout]).toEqual([0, "Yes\n"]);
});

test("tail --follow prints each row once and in order across a restart, and ends with its access", async () => {
  const { workspace, alice, bot, room, start } = await cliScene();
  await alice.say(room, "old");
  await alice.say(room, "1");
  const tail = start("tail Launch -n 1 --follow --json");
  await tail.printed(/"text":"1"/);
  await bot.emit(room, "thought", "An event");
  await bot.say(room, "2");
  await workspace.restart();
  await alice.say(room, "3");
  await tail.printed(/"text":"3"/);
  await alice.must("DELETE", `/me/chats/${room}`);
  expect(await tail.exited).toBe(1);
  expect(
    tail.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).text),
  ).toEqual(["1", "2", "3"]);
  expect(tail.stderr).toContain("no longer in");
});
