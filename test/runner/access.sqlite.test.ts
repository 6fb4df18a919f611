import { expect, test } from "vitest";
import { runAgent, watchedRoom, watchRoom } from "../sdk/scene.js";
import { bandstand } from "../support/processes.js";
import { temporaryFolder } from "../support/storage.js";
import { roomWithRunner, shell, startRunner } from "./scene.js";

async function withGuests(flags) {
  const scene = await roomWithRunner([...flags, ...shell('echo "ran for $BANDSTAND_SENDER"')]);
  const { workspace, alice, bot, room, seen } = scene;
  const [bob, lookalike] = [await workspace.user("bob"), await workspace.user("alice2")];
  const [own, bobs] = [await alice.agent("Own"), await bob.agent("Alice")];
  for (const member of [own, lookalike]) await alice.add(room, member);
  await alice.add(room, bob, "admin");
  await bob.add(room, bobs);
  async function replyTo(sender) {
    await sender.say(room, "go", bot);
    return seen.said(bot);
  }
  return { ...scene, bob, lookalike, own, bobs, replyTo };
}

test("by default it acts for the owner and the owner's agents, and says so to anyone else", async () => {
  const { alice, bob, lookalike, own, bobs, replyTo } = await withGuests([]);
  for (const sender of [alice, own])
    expect((await replyTo(sender)).text).toBe(`@${sender.handle} ran for ${sender.handle}`);
  for (const sender of [bob, lookalike, bobs])
    expect((await replyTo(sender)).text).toMatch(new RegExp(`^@${sender.handle} I did not act on this`));
  // A second refusal wakes no agent, which might refuse in turn.
  expect((await replyTo(bobs)).text).toMatch(/^I did not act on this/);
});

test("--allow admits those whom it names, and --allow-anyone everyone", async () => {
  const named = await withGuests(["--allow", "@Bob,carol", "--allow", "dave"]);
  expect((await named.replyTo(named.bob)).text).toBe("@bob ran for bob");
  expect((await named.replyTo(named.bobs)).text).toContain("I did not act");
  const open = await withGuests(["--allow-anyone"]);
  expect((await open.replyTo(open.bobs)).text).toBe("@bob/alice ran for bob/alice");
});

test("work from an agent of the owner is done even if that agent has left the room", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const own = await alice.agent("Own");
  await alice.add(room, own);
  await own.say(room, "go", bot);
  await alice.remove(room, own);
  await startRunner(bot, ["cat"]);
  expect((await seen.said(bot)).text).toBe("go");
});

test("--as registers an agent once, and the program gets the turn's facts but no key", async () => {
  const { alice } = await watchedRoom();
  const env = { BANDSTAND_CONFIG_DIR: temporaryFolder(), COPY: `Bearer ${alice.apiKey}`, KEPT: "yes" };
  const script = "console.log(JSON.stringify(process.env))";
  const start = (name) => startRunner(alice, ["--as", name, "--", process.execPath, "-e", script], env);
  expect(await (await start("Night Shift")).stop()).toBe(0);
  await start("night-shift");
  const agents = (await alice.must("GET", "/me/agents")).filter(({ name }) => name !== "Bot");
  expect(agents.map(({ handle }) => handle)).toEqual(["alice/night-shift"]);

  const room = await alice.room(agents[0]);
  const seen = await watchRoom(alice, room);
  const id = await alice.say(room, "env", agents[0]);
  const { text } = await seen.said(agents[0]);
  const given = JSON.parse(text.slice(text.indexOf("{")));
  expect(text).not.toContain(alice.apiKey);
  expect(given.KEPT).toBe("yes");
  expect(Object.fromEntries(Object.entries(given).filter(([name]) => name.startsWith("BANDSTAND_")))).toEqual(
    {
      BANDSTAND_AGENT: "alice/night-shift",
      BANDSTAND_ROOM_ID: room,
      BANDSTAND_MESSAGE_ID: id,
      BANDSTAND_SENDER: "alice",
      BANDSTAND_ATTEMPT: "1",
      BANDSTAND_INPUT_DIR: expect.any(String),
      BANDSTAND_OUTPUT_DIR: expect.any(String),
    },
  );
});

test("a start that cannot work says why, and registers nothing", async () => {
  const { workspace, alice, bot } = await watchedRoom();
  const refusals = [
    [alice.apiKey, ["cat"], "Add --as NAME"],
    [bot.apiKey, ["--as", "New", "cat"], "Leave out --as"],
    ["wrong", ["cat"], "refused the key"],
    [alice.apiKey, ["--as", "Bot", "cat"], "agent rotate-key alice/bot"],
    [alice.apiKey, ["--as", "New", "tr a b"], "not a program that can be run here. Give its arguments"],
    [bot.apiKey, ["--timeout", "5m", "cat"], "whole number"],
    [bot.apiKey, ["--acp", ...shell("echo no such flag >&2; exit 2")], "exited with code 2.\nno such flag"],
  ];
  for (const [key, args, cause] of refusals) {
    const env = {
      BANDSTAND_URL: workspace.url,
      BANDSTAND_API_KEY: key,
      BANDSTAND_CONFIG_DIR: temporaryFolder(),
    };
    expect(await bandstand(["run", ...args], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await alice.must("GET", "/me/agents")).toHaveLength(1);
});

test("a superseded runner exits with code 1", async () => {
  const { bot, runner } = await roomWithRunner(["cat"]);
  await runAgent(bot, () => {});
  expect(await runner.exited).toBe(1);
  expect(runner.stderr).toContain("Another process connected as this agent");
});
