import { expect, test } from "vitest";
import { Client, readableText } from "../../src/client/index.js";
import { serve, startNode } from "../support/processes.js";
import { temporaryStorage } from "../support/storage.js";
import { startProxy } from "./proxy.js";
import { aborted, eventually, gate, runAgent, watchedRoom } from "./scene.js";

const startMortal = (bot, HANG = "") =>
  startNode(["test/sdk/mortal-agent.js"], {
    env: { BANDSTAND_URL: bot.server.url, BANDSTAND_API_KEY: bot.apiKey, HANG },
  });

/** The agent's replies without their random part, once its queue in the room is empty. */
async function repliesWhenDone(alice, bot, room) {
  await eventually(() => bot.must("GET", `/agent/chats/${room}/messages`)).toEqual([]);
  const client = new Client({ url: alice.server.url, apiKey: alice.apiKey });
  const input = { params: { chat_id: room }, query: { sort_order: "asc", limit: 100 } };
  const replies = [];
  for await (const row of client.paginate("GET /me/chats/{chat_id}/messages", input))
    if (row.sender_id === bot.id) replies.push(readableText(row).split(" ").slice(1, 3).join(" "));
  return replies;
}

const bothRepliesTo = (texts) => texts.flatMap((text) => [`${text} first`, `${text} second`]);

async function roomOnProcess() {
  const storage = await temporaryStorage();
  let server = await serve(storage);
  const alice = await server.user("alice");
  const bot = await alice.agent("Bot");
  async function killServer(whileDown = () => {}) {
    await server.stop("SIGKILL");
    whileDown();
    server = await serve(storage, ["--port", new URL(server.url).port]);
    await fetch(server.url).catch(() => {});
  }
  return { alice, bot, room: await alice.room(bot), killServer };
}

test.each(["start", "middle", "end"])(
  "an agent killed at the %s of a turn loses no mention and posts no reply twice",
  async (point) => {
    const { alice, bot, room } = await watchedRoom();
    const doomed = startMortal(bot, point);
    for (const text of ["one", "two"]) await alice.say(room, text, bot);
    await doomed.printed(/of one/);
    await doomed.stop("SIGKILL");
    startMortal(bot);
    expect(await repliesWhenDone(alice, bot, room)).toEqual(bothRepliesTo(["one", "two"]));
  },
);

test("a turn outlasts the server being killed in the middle of it", async () => {
  const { alice, bot, room, killServer } = await roomOnProcess();
  const agent = startMortal(bot, "middle");
  const id = await alice.say(room, "one", bot);
  await agent.printed(/of one/);
  await killServer(() => agent.child.kill("SIGUSR2"));
  expect(await repliesWhenDone(alice, bot, room)).toEqual(bothRepliesTo(["one"]));
  const { metadata } = await alice.must("GET", `/me/chats/${room}/messages/${id}`);
  expect(metadata.delivery_status[bot.id].attempts).toHaveLength(1);

  await alice.say(room, "two", bot);
  await agent.printed(/of two/);
});

test("a backlog is answered once and in order, with the agent and the server killed at any moment", async () => {
  const { alice, bot, room, killServer } = await roomOnProcess();
  const texts = Array.from({ length: 40 }, (_, index) => `m${index}`);
  const ids = [];
  for (const text of texts) ids.push(await alice.say(room, text, bot));
  const reached = (index) =>
    eventually(
      async () =>
        (await alice.must("GET", `/me/chats/${room}/messages/${ids[index]}`)).metadata.delivery_status?.[
          bot.id
        ]?.current_attempt,
    ).toBeGreaterThan(0);

  let agent = startMortal(bot);
  await reached(3);
  await killServer();
  await reached(12);
  await agent.stop("SIGKILL");
  agent = startMortal(bot);
  await reached(24);
  await killServer(() => agent.stop("SIGKILL"));
  startMortal(bot);
  expect(await repliesWhenDone(alice, bot, room)).toEqual(bothRepliesTo(texts));
});

test("when the first answer to each call is lost on the way, the turn still runs and replies once", async () => {
  const { workspace, alice, bot, room } = await watchedRoom();
  const proxy = await startProxy(workspace.url);
  const seenCalls = new Set();
  proxy.losesAnswer = ({ method, url }) => !seenCalls.has(method + url) && seenCalls.add(method + url);
  let runs = 0;
  const agent = await runAgent(bot, ({ text }) => `${text} run${++runs}`, { url: proxy.url });
  await alice.say(room, "one", bot);
  expect(await repliesWhenDone(alice, bot, room)).toEqual(["one run1"]);
  expect([runs, agent.errors]).toEqual([1, []]);
});

test("a stop that came while the socket was down aborts the turn after the reconnect", async () => {
  const { workspace, alice, bot, room } = await watchedRoom();
  const proxy = await startProxy(workspace.url);
  const started = gate();
  async function handler({ signal }) {
    started.open(signal);
    await aborted(signal);
  }
  await runAgent(bot, handler, { url: proxy.url });
  await alice.say(room, "go", bot);
  const signal = await started;
  await proxy.withoutSockets(() => alice.must("POST", `/me/chats/${room}/agents/stop`));
  expect((await aborted(signal)).kind).toBe("stop");
});

test("a mention that keeps killing the agent is failed, and the next one gets its turn", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const poison = await alice.say(room, "poison", bot);
  await alice.say(room, "next", bot);
  for (let run = 0; run < 3; run++) expect(await startMortal(bot).exited).toBe(null);
  const fourth = startMortal(bot);
  const { attempts } = await seen.reached(poison, bot, "failed");
  expect(attempts.at(-1).error).toContain("crashed or was shut down");
  // The server offers a failed mention once more before it backs off.
  await fourth.exited;
  startMortal(bot);
  expect((await seen.said(bot)).text).toContain("next first");
});
