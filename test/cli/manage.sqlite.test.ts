import { expect, test } from "vitest";
import { cliScene, shellOf, takeMention } from "./shell.js";

test("an agent is added, changed, given a new key and deleted, by name or handle", async () => {
  const { workspace, ok, json, refusal } = await cliScene();
  const statusWith = async (key) =>
    (await workspace.request("/api/v1/agent/me", { headers: { "x-api-key": key.trim() } })).status;
  const key = await ok(["agent", "add", "Code Reviewer", "--tag", "code", "--shared"]);
  expect(await statusWith(key)).toBe(200);
  expect(await ok("agent key code-reviewer")).toBe(key);
  expect(await refusal("agent key bot")).toContain("rotate-key");
  expect(await json("agent edit @alice/code-reviewer --name 審査係 --no-shared")).toMatchObject({
    tags: ["code"],
    shared_with_organization: false,
  });
  expect((await ok("agent")).split("\n").slice(0, 3).sort()).toEqual([
    "@alice/bot            Bot     no         An agent for tests",
    "@alice/code-reviewer  審査係  no         An agent called Code Reviewer",
    "HANDLE                NAME    CONNECTED  DESCRIPTION",
  ]);
  const newKey = await ok("agent rotate-key 審査係");
  expect([await statusWith(key), await statusWith(newKey)]).toEqual([401, 200]);
  await ok("agent delete code-reviewer");
  expect(await statusWith(newKey)).toBe(401);
});

test("what has history is deleted only with --force", async () => {
  const { alice, bot, room, ok, json, refusal } = await cliScene();
  await alice.say(room, "Work", bot);
  await takeMention(bot);
  for (const line of ["agent delete bot", "room delete Launch"]) {
    expect(await refusal(line)).toContain("Add --force");
    await ok(`${line} --force`);
  }
  expect([await json("agent"), await json("room")]).toEqual([[], []]);
});

test("a room is made, filled, set up and archived by its title", async () => {
  const { workspace, ok, json, refusal } = await cliScene();
  await workspace.user("bob");
  expect(await refusal("room create Plans bot nobody")).toContain('"nobody" is not among');
  expect(await refusal("room create launch")).toContain("already in a room");
  const id = (await ok("room create Plans bot alice")).trim();
  await ok("room add plans @bob bot --role admin");
  await ok(`room rename ${id} Ideas`);
  await ok("room remove Ideas bob");
  expect(await json("room members Ideas")).toMatchObject([
    { handle: "alice", role: "owner" },
    { handle: "alice/bot", role: "admin" },
  ]);
  await ok("room settings Ideas nudge=on token-budget=50_000 message_budget=none");
  expect(await ok("room settings Ideas")).toMatch(/nudge=true\n.*token_budget=50000\nmessage_budget=none/s);
  expect(await refusal("room rename Ideas Launch")).toContain("already in a room");
  await ok("room archive Ideas");
  expect([await json("room list"), await json("room --archived")]).toMatchObject([
    [{ title: "Launch" }],
    [{ id }],
  ]);
  expect((await json("room unarchive Ideas")).status).toBe("active");
});

test("status says why an agent is not answering, and what to do", async () => {
  const { workspace, alice, bot, room, ok, run } = await cliScene();
  await alice.agent("Spare");
  expect(await ok("status")).toBe(
    "@alice/bot is not connected, and nothing waits for it.\n@alice/spare is not connected, and is in no room, so nobody can mention it.\n",
  );
  await alice.say(room, "Hello?", bot);
  expect(await run("status bot")).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/offline.*1 waiting.*start it/s),
  });
  await takeMention(bot);
  expect(await ok("status")).toContain("Bot is working");

  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  expect(await shellOf(bob).refusal("status @alice/bot")).toContain("--room");
  for (const target of ["agent _ bot --room Launch", "room _ Launch"]) {
    await ok(target.replace("_", "stop"));
    const { code, stdout } = await shellOf(bob).run("status --room Launch --json");
    expect([code, JSON.parse(stdout)]).toMatchObject([
      2,
      [{ handle: "alice/bot", rooms: [{ state: "stopped" }] }],
    ]);
    await ok(target.replace("_", "play"));
  }
});

test("an interrupt reaches the agent", async () => {
  const { bot, ok } = await cliScene();
  const socket = await bot.listen(`agent_control:${bot.id}`);
  await ok("agent interrupt bot");
  expect(await socket.next("agent.control")).toMatchObject({ mode: "interrupt" });
});

test("an interrupt says which agents were not there to hear it", async () => {
  const { bot, run } = await cliScene();
  const lines = ["agent interrupt bot", "room interrupt Launch"];
  for (const line of lines) expect((await run(line)).stderr).toContain("@alice/bot is not connected");
  await bot.listen(`agent_control:${bot.id}`);
  for (const line of lines) expect(await run(line)).toMatchObject({ code: 0, stderr: "" });
});

test("a question is read whole and answered from the inbox", async () => {
  const { bot, room, ok, json, refusal } = await cliScene();
  await bot.emit(room, "attention", `${"Context. ".repeat(100)}\nDeploy now?`, {
    kind: "question",
    choices: ["yes", "no"],
  });
  const [, id] = /All of it: bandstand inbox show (\w+)/.exec(await ok("inbox"));
  expect(await ok(`inbox show ${id}`)).toContain("  > Deploy now?\n  Choices: yes, no\n");
  expect(await refusal(`inbox skip ${id}`)).toContain("inbox answer");
  expect(await ok(`inbox answer ${id} yes`)).toBe("Answered @alice/bot.\n");
  expect((await bot.next(room)).content).toBe(`@[[${bot.id}]] yes`);
  expect(await json("inbox")).toEqual([]);
});

test("a stalled mention is retried, skipped or dismissed from the inbox", async () => {
  const { alice, bot, room, clock, ok, json } = await cliScene();
  const stalled = async () => {
    await clock.advance(200_000);
    return (await json("inbox --room Launch"))[0].id;
  };
  const first = await alice.say(room, "Hello?", bot);
  const copy = await json(`inbox retry ${await stalled()}`);
  expect(copy.id).not.toBe(first);
  await ok(`inbox skip ${await stalled()}`);
  expect(await bot.next(room)).toBeUndefined();
  await alice.say(room, "Still there?", bot);
  await ok(`inbox dismiss ${await stalled()}`);
  expect(await json("inbox")).toEqual([]);
  expect(await bot.next(room)).toBeDefined();
});
