import { expect, test } from "vitest";
import { gate, runAgent, watchedRoom } from "./scene.js";

test("text is readable, and a reply mentions the sender and each participant that it names", async () => {
  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const [bob, other] = [await workspace.user("bob"), await alice.agent("Other")];
  for (const member of [bob, other]) await alice.add(room, member);
  const heard = [];
  await runAgent(bot, ({ text }) => {
    heard.push(text);
    return "Over to @other. Not me@bob, @nobody, @bob/absent or @alice/bot.";
  });
  await alice.say(room, "@alice/bot: ask @bob\n  please", bot, bob);
  const { metadata } = await seen.said(bot);
  expect(heard).toEqual(["ask @bob\n  please"]);
  expect(metadata.mentions.map(({ handle }) => handle)).toEqual(["alice", "alice/other"]);
});

test("a reply wakes those whom the server reads in its text, and no one with a shorter name", async () => {
  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const members = [
    await alice.agent("Code"),
    await alice.agent("Code Reviewer"),
    await workspace.user("ren"),
  ];
  for (const member of members) await alice.add(room, member);
  await runAgent(bot, () => "@Code Reviewer, ask @rené or josé@ren");
  await alice.say(room, "go", bot);
  expect((await seen.said(bot)).text).toBe("@alice @alice/code-reviewer, ask @rené or josé@ren");
});

test("posts keep their order unawaited, `to` redirects a reply, and a note wakes nobody", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const other = await alice.agent("Other");
  await alice.add(room, other);
  await runAgent(bot, (turn) => {
    turn.event("thought", "Hm", { step: 1 });
    turn.note("For @alice/other to read");
    turn.reply("Yours", { to: ["@alice/other"] });
  });
  await seen.reached(await alice.say(room, "go", bot), bot, "processed");
  const rows = await seen.rowsFrom(bot);
  expect(rows.map(({ text }) => text)).toEqual(["Hm", "For @alice/other to read", "@alice/other Yours"]);
  expect(rows[0].metadata).toEqual({ step: 1 });
  expect((await other.next(room)).id).toBe(rows[2].id);
});

test("a refused post fails the turn with the cause, unless the handler catches it", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  await runAgent(bot, (turn) => {
    const sending = turn.reply("Hello", { to: ["nobody"] });
    if (turn.text === "caught") return sending.catch(({ message }) => message);
  });
  await alice.say(room, "caught", bot);
  expect((await seen.said(bot)).text).toBe("@alice nobody is not in this room.");
  const { attempts } = await seen.reached(await alice.say(room, "unawaited", bot), bot, "failed");
  expect(attempts[0].error).toBe("nobody is not in this room.");
});

test("a reply to a sender who has left is posted as a note", async () => {
  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  await bob.say(room, "go", bot);
  await alice.remove(room, bob);
  await runAgent(bot, () => "Done");
  expect((await seen.said(bot)).text).toBe("Done");
});

test("files go out with a reply and come in with a mention", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const reader = await alice.agent("Reader");
  await alice.add(room, reader);
  const files = [{ name: "café 100%.txt", data: "crème" }];
  await runAgent(bot, (turn) => turn.reply("Read this", { to: [reader.id], files }));
  await runAgent(reader, async ({ attachments: [file], note }) => {
    await note(`${file.name}: ${await (await file.download()).text()}`);
  });
  await alice.say(room, "go", bot);
  expect((await seen.said(reader)).text).toBe("café 100%.txt: crème");
});

test("history is the conversation so far, without events or mentions that still wait", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  await alice.say(room, "not for the agent");
  for (const text of ["one", "two", "three", "waits"]) await alice.say(room, text, bot);
  const history = gate();
  await runAgent(bot, async (turn) => {
    await turn.event("thought", "Hm");
    if (turn.text === "three") history.open([await turn.history(), await turn.history(2)]);
    await turn.note(turn.text.toUpperCase());
  });
  const [all, two] = (await history).map((rows) => rows.map(({ text }) => text));
  expect(all).toEqual(["one", "two", "ONE", "TWO"]);
  expect(two).toEqual(["two", "TWO"]);
  await seen.said(bot);
});

test("the context route starts only at a row that the agent may read", async () => {
  const { alice, bot, room } = await watchedRoom();
  const hidden = await alice.say(room, "not for the agent");
  const ids = [await alice.say(room, "one", bot), await alice.say(room, "two", bot)];
  const from = (id) => bot.get(`/agent/chats/${room}/context?from=${id}`);
  expect((await from(ids[1])).data.map(({ id }) => id)).toEqual([ids[1]]);
  expect((await from(hidden)).status).toBe(404);
});
