import { readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT } from "../support/processes.js";
import { startWorkspace } from "../support/workspace.js";
import { cliScene, shellOf } from "./shell.js";

const EXAMPLE = `${ROOT}examples/team.yaml`;

async function teamScene() {
  const workspace = await startWorkspace();
  const alice = await workspace.user("alice");
  const shell = shellOf(alice);
  return { workspace, alice, ...shell, write: (text) => writeFileSync(`${shell.cwd}/team.yaml`, text) };
}

const changesOf = ({ changes }) => changes.map(({ text }) => text);

test("the example makes its team, keeps the keys private, and changes nothing the second time", async () => {
  const { workspace, alice, run, json } = await teamScene();
  const planned = await json(["apply", EXAMPLE, "--dry-run"]);
  expect(await alice.must("GET", "/me/agents")).toEqual([]);
  const { code, stdout, stderr } = await run(["apply", EXAMPLE]);
  expect([code, stdout.trimEnd().split("\n")]).toEqual([0, changesOf(planned)]);
  expect(stdout + stderr).not.toContain("band_a_");

  expect(statSync(planned.keys_file).mode & 0o777).toBe(0o600);
  const keys = readFileSync(planned.keys_file, "utf8");
  const headers = { "x-api-key": JSON.parse(keys)[workspace.url]["alice/planner"].api_key };
  const [room] = (await workspace.request("/api/v1/agent/chats", { headers })).data;
  const read = (part) => alice.must("GET", `/me/chats/${room.id}/${part}`);
  expect(await read("participants")).toMatchObject([
    { role: "owner" },
    { name: "Planner", role: "admin" },
    { name: "Reviewer", role: "member" },
  ]);
  expect(await read("settings")).toMatchObject({ open_transcript: true, message_budget: 500 });
  expect((await read("board")).goal_title).toBe("Ship version 1.0");

  expect(await json(["apply", EXAMPLE])).toMatchObject({ changes: [], agents_without_keys: [] });
  expect(readFileSync(planned.keys_file, "utf8")).toBe(keys);
});

test("a file changes what differs, removes nothing, and replaces no key", async () => {
  const { workspace, alice, bot, room, json, cwd } = await cliScene();
  await workspace.user("bob");
  await alice.add(room, await alice.agent("Unlisted"));
  const text = `agents: [{name: bot, description: Does the work, tags: [007]}, Helper]
rooms:
  - {title: launch, members: [{name: bot, role:\u00a0Admin}, "@bob", alice/helper, alice]}
  - title: 1.10`;
  writeFileSync(`${cwd}/team.yaml`, `\ufeff${text.replaceAll("\n", "\r\n")}`);
  const applied = await json("apply team.yaml --keys keys.json");
  expect(changesOf(applied)).toEqual([
    "Update @alice/bot: description, tags",
    "Create the agent Helper",
    'Make @alice/bot admin of "launch"',
    'Add @bob to "launch"',
    'Add Helper to "launch"',
    'Create the room "1.10"',
  ]);
  expect(applied.agents_without_keys).toEqual(["alice/bot"]);
  expect((await bot.must("GET", "/agent/me")).tags).toEqual(["007"]);
  expect(await alice.must("GET", `/me/chats/${room}/participants`)).toHaveLength(5);
  expect((await json("agent key helper --keys keys.json")).api_key).toMatch(/^band_a_/);
});

test("a faulty file is refused by line and cause, before anything is made", async () => {
  const { workspace, alice, refusal, cwd } = await teamScene();
  const bob = await workspace.user("bob");
  await bob.must("PATCH", `/me/chats/${await bob.room(alice)}`, { chat: { title: "Bob's" } });
  const faults = {
    "rooms:\n  - title: A\n    member: [Bot]":
      ':4: rooms[0] has no field "member". Its fields are: title, goal',
    "rooms:\n  - title: A\n    members:\n      - Bot\n      - Boot": ':6: "Boot" is not among',
    "rooms:\n  - title: A\n    members:\n      - @bob": "put the handle in quotes",
    "rooms:\n  - title: A\n    settings: {nudge: maybe}": ":4: rooms[0].settings.nudge must be true or false",
    "rooms:\n  - title: A\n  - title: a": ':4: rooms[1] repeats "a"',
    "rooms:\n\t- title: A": ":3: Tabs are not allowed",
    "rooms:\n  - title: Bob's": "that you do not own",
    "---\nrooms: []": "second document",
  };
  await Promise.all(
    Object.entries(faults).map(async ([text, cause], index) => {
      writeFileSync(`${cwd}/${index}.yaml`, `agents: [Bot]\n${text}\n`);
      expect(await refusal(`apply ${index}.yaml`)).toContain(cause);
    }),
  );
  expect(await alice.must("GET", "/me/agents")).toEqual([]);
  expect(await alice.must("GET", "/me/chats")).toHaveLength(1);
});

test("no agent is made if its key could not be saved", async () => {
  const { alice, refusal, write } = await teamScene();
  write("agents: [Bot]");
  expect(await refusal("apply team.yaml --keys team.yaml/keys.json")).toContain("team.yaml");
  expect(await alice.must("GET", "/me/agents")).toEqual([]);
});
