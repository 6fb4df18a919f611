import { expect, test } from "vitest";
import { startProxy } from "./proxy.js";
import { eventually, gate, runAgent, watchedRoom } from "./scene.js";

test("behind a backlog a turn costs four requests, and its history two", async () => {
  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const proxy = await startProxy(workspace.url);
  const ids = [];
  for (let index = 0; index < 20; index++) ids.push(await alice.say(room, `m${index}`, bot));
  const histories = {};
  async function handler({ text, history }) {
    histories[text] = (await history(4)).map((row) => row.text);
    return `r${text.slice(1)}`;
  }
  await runAgent(bot, handler, { url: proxy.url });
  await seen.reached(ids.at(-1), bot, "processed");
  expect(histories.m10).toEqual(["m8", "m9", "@alice r8", "@alice r9"]);

  // A slow machine makes a turn long enough to be reported.
  const requests = proxy.requests.filter((request) => !request.endsWith("/activity"));
  const [from, to] = [10, 11].map((index) =>
    requests.findIndex((each) => each.endsWith(`${ids[index]}/processing`)),
  );
  expect(requests.slice(from, to).map((request) => /(\w+)(\?|$)/.exec(request)[1])).toEqual([
    "processing",
    "context",
    "context",
    "messages",
    "processed",
    "next",
  ]);
});

test("a retry reads its own mention, however many others have failed", async () => {
  const { workspace, alice, bot, room, seen, clock } = await watchedRoom();
  const proxy = await startProxy(workspace.url);
  const id = await alice.say(room, "hard", bot);
  await runAgent(bot, ({ attempt }) => (attempt < 3 ? Promise.reject(new Error("Not yet")) : "Done"), {
    url: proxy.url,
  });
  for (const _ of [1, 2]) await seen.reached(id, bot, "failed");
  await clock.advance(5000);
  await seen.reached(id, bot, "processed");
  const lists = proxy.requests.filter((request) => request.startsWith("GET") && request.includes("?"));
  expect(lists.filter((request) => !request.endsWith(`from=${id}&limit=1`))).toEqual([]);
});

test("a turn that waits for an answer does not read again what has queued behind it", async () => {
  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const proxy = await startProxy(workspace.url);
  const handler = async ({ text, ask }) => text === "go" && (await ask("Sure?", { choices: ["yes"] })).text;
  await runAgent(bot, handler, { url: proxy.url });
  await alice.say(room, "go", bot);
  await seen.question();
  const queued = [];
  await eventually(async () => {
    queued.push(await alice.say(room, "more", bot));
    return queued.some((id) => proxy.requests.some((request) => request.includes(`from=${id}`)));
  }).toBe(true);

  // The place that it had read up to goes too.
  for (const id of queued) await alice.must("DELETE", `/me/chats/${room}/messages/${id}`);
  await alice.say(room, "yes", bot);
  expect((await seen.said(bot)).text).toBe("@alice yes");
});

test("a handler that ignores an interrupt holds its room only for a while, and posts nothing later", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const started = gate();
  await runAgent(bot, (turn) => {
    started.open(turn);
    return turn.text === "deaf" ? new Promise(() => {}) : turn.text;
  });
  await alice.say(room, "deaf", bot);
  await alice.say(room, "next", bot);
  const deaf = await started;
  await alice.must("POST", `/me/chats/${room}/agents/interrupt`);
  expect((await seen.said(bot)).text).toBe("@alice next");
  await expect(deaf.reply("Late")).rejects.toThrow("interrupted");
});
