import { expect, onTestFinished, test, vi } from "vitest";
import { openApp, silentLog } from "../../src/core/app.js";
import { authenticate } from "../../src/core/identity/authenticate.js";
import { sendMessage } from "../../src/core/messages/send.js";
import { defaultSettings } from "../../src/core/settings.js";
import { ManualClock } from "../../src/testing/index.js";
import { roomWithAgent } from "../support/workspace.js";

/** The first 40 are more than a socket takes before it is read, so a catch-up waits in its first page. */
async function sendBacklog({ alice, bot, room }, count) {
  const sent = [];
  while (sent.length < count)
    sent.push(await alice.say(room, sent.length < 40 ? "語".repeat(99_000) : "work", bot));
  return sent;
}

async function joinAndPause(bot) {
  const socket = await (await bot.connect({}, { autoPong: false })).join(`agent_inbox:${bot.id}`);
  socket.ws.pause();
  await bot.get("/agent/me");
  return socket;
}

/** The ids of all that the socket gets before a mention that is sent once `last` has come. */
async function resumeUntil(socket, last, { alice, bot, room }) {
  socket.ws.resume();
  await socket.next("message_created", ({ id }) => id === last);
  const marker = await alice.say(room, "marker", bot);
  await socket.next("message_created", ({ id }) => id === marker);
  return socket.frames.flatMap(([, , , , { id }]) => (id && id !== marker ? id : []));
}

test("a failure during the catch-up makes it skip nothing", async () => {
  const scene = await roomWithAgent();
  const { bot, room } = scene;
  const sent = await sendBacklog(scene, 70);
  await bot.mark(room, sent.at(-1), "processing", "failed");
  const socket = await joinAndPause(bot);
  await bot.mark(room, sent[0], "processing", "failed");
  expect((await resumeUntil(socket, sent.at(-1), scene)).slice(0, 70)).toEqual(sent);
});

test("a mention that commits behind the catch-up, and is heard of late, is not skipped", async () => {
  // The server then hears of another process's commits only when it asks.
  vi.useFakeTimers({ toFake: ["setInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const slowClock = new ManualClock();
  const scene = await roomWithAgent();
  const { workspace, clock, alice, bot } = scene;
  const quiet = await alice.room(bot);
  await clock.advance(100);
  const sent = await sendBacklog(scene, 40);
  const other = await openApp({ ...defaultSettings, ...workspace.storage }, slowClock, silentLog);
  onTestFinished(() => other.close());
  const caller = await authenticate(other, alice.apiKey);
  const send = async () =>
    (await sendMessage(other, caller, quiet, { content: "work", mentions: [{ id: bot.id }] })).id;

  const socket = await joinAndPause(bot);
  sent.push(await send());
  await slowClock.advance(clock.now() - slowClock.now() + 100);
  sent.push(await send());
  expect(await resumeUntil(socket, sent.at(-1), scene)).toEqual(sent);
});
