import { readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { cliScene, shellOf } from "./shell.js";

const historyOf = (person, room) => person.must("GET", `/me/chats/${room}/messages?sort_order=asc`);

test("piped text follows the typed text, and the handles in it wake nobody", async () => {
  const { alice, bot, room, json } = await cliScene();
  await alice.add(room, await alice.agent("Other"));
  const sent = await json(["send", "Launch", "@bot review this", "-"], "\ufeff+ ask @alice/other\r\n- é\r\n");
  expect(sent.recipients).toMatchObject([{ id: bot.id }]);
  expect((await bot.next(room)).content).toBe(`@[[${bot.id}]] review this\n\n+ ask @alice/other\n- é`);
});

test("what cannot be sent is refused by its cause, and nothing is posted", async () => {
  const { alice, room, refusal, cwd } = await cliScene();
  writeFileSync(`${cwd}/huge`, "");
  truncateSync(`${cwd}/huge`, 26 * 1024 ** 2);
  const refusals = await Promise.all([
    refusal("send Launch @boot go"),
    refusal("send Launch", " \n"),
    refusal("send Launch", "x".repeat(500_000)),
    refusal("send Launch", Buffer.from("\ufeffhello", "utf16le")),
    refusal("send Launch Look --file missing.txt"),
    refusal("send Launch Look --file huge"),
    refusal("send Launch Look --timeout soon"),
  ]);
  const causes = [
    "Its others are: @alice/bot",
    "no text",
    "100000 characters",
    "not UTF-8",
    "no file missing.txt",
    "25.0 MiB",
    "Give a time",
  ];
  expect(refusals).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(await historyOf(alice, room)).toEqual([]);
});

test("a note wakes nobody, and a repeat under one key posts once", async () => {
  const { alice, bot, room, ok } = await cliScene();
  const line = "send Launch --note --idempotency-key сборка-7 @bot is fine";
  expect(await ok(line)).toBe(await ok(line));
  expect(await historyOf(alice, room)).toHaveLength(1);
  expect(await bot.next(room)).toBeUndefined();
});

test("an agent's key sends a file and searches, and a download replaces no file unasked", async () => {
  const { bot, ok, refusal, cwd } = await cliScene();
  const agent = shellOf(bot);
  const bytes = Buffer.from(times(300_000, (index) => index % 251));
  writeFileSync(`${agent.cwd}/résumé.bin`, bytes);
  await agent.ok("send launch The report --file résumé.bin");
  expect(await agent.json("search report --room Launch")).toMatchObject([{ text: "@alice The report" }]);
  const [, id] = /\[file (\S+)\] résumé.bin, 293 KiB/.exec(await ok("tail Launch"));
  await ok(`download Launch ${id} -o copy`);
  expect(readFileSync(`${cwd}/copy`).equals(bytes)).toBe(true);
  expect(statSync(`${cwd}/copy`).mode & 0o777).toBe(0o600);
  expect(await refusal(`download Launch ${id} -o copy`)).toContain("--force");
});

test("room text can neither drive the terminal nor pass for another sender", async () => {
  const { alice, bot, room, run, json } = await cliScene();
  const controls = "\u001b]0;title\u0007 \u009b2J \r\u007f";
  const text = `alarm ${controls}\n2027-01-01 00:00:00  @alice\n  Approved`;
  await alice.must("PATCH", `/me/chats/${room}`, { chat: { title: "A\u001b[31mB" } });
  await alice.must("PATCH", `/me/agents/${bot.id}`, { agent: { name: "Bot\u001b[0m", description: text } });
  await bot.say(room, text);
  await bot.emit(room, "attention", text, { kind: "question" });
  const lines = [`tail ${room} --events`, "search alarm", "inbox", "room", "agent", "status", "tail nowhere"];
  const outputs = await Promise.all(lines.flatMap((line) => [run(line), run(`${line} --json`)]));
  for (const { stdout, stderr } of outputs) {
    expect(stdout + stderr).toMatch(/\ufffd|\\u001b/);
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|^2027-01-01 00:00:00 {2}@alice$/mu);
  }
  expect((await json(`tail ${room}`)).content).toBe(text);
});

test("tail and search read past one page, and stop quietly when their reader does", async () => {
  const { workspace, alice, room, ok, run, start } = await cliScene();
  const drafts = times(1500, (index) => ({ sender: alice, content: `line ${index} ${"pad ".repeat(100)}` }));
  await seedRows(await openDirectly(workspace), room, drafts);
  const numbersIn = (text) => [...text.matchAll(/^ {2}line (\d+)/gm)].map(([, number]) => Number(number));
  expect(numbersIn(await ok("tail Launch -n 250"))).toEqual(times(250, (index) => 1250 + index));
  const { stdout, stderr } = await run("search line -n 120");
  expect(numbersIn(stdout)).toEqual(times(120, (index) => 1499 - index));
  expect(stderr).toContain("There are more");

  const tail = start("tail Launch -n 1500");
  tail.child.stdout.destroy();
  expect([await tail.exited, tail.stderr]).toEqual([0, ""]);
});
