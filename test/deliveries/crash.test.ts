import { expect, test } from "vitest";
import { serve } from "../support/processes.js";
import { temporaryStorage } from "../support/storage.js";

test("after kill -9 under load, every message that got a 201 is there once, and still queued", async () => {
  const storage = await temporaryStorage();
  let server = await serve(storage);
  const alice = await server.user("alice");
  const bot = await alice.agent("Bot");
  const room = await alice.room(bot);
  const acknowledged = new Map();
  let sent = 0;

  for (const killAt of [150, 300]) {
    const sendUntilDown = async () => {
      for (;;) {
        const content = `message ${sent++}`;
        acknowledged.set(await alice.say(room, content, bot), content);
        if (acknowledged.size === killAt) server.stop("SIGKILL");
      }
    };
    const endings = await Promise.allSettled(Array.from({ length: 16 }, sendUntilDown));
    expect(endings.map(({ reason }) => reason.name)).toEqual(Array(16).fill("TypeError"));
    await server.exited;
    server = await serve(storage, ["--port", new URL(server.url).port]);
  }

  const queued = [];
  for (let cursor = ""; cursor !== null; ) {
    const { data, metadata } = (await bot.get(`/agent/chats/${room}/messages?limit=100&cursor=${cursor}`))
      .body;
    queued.push(...data.map(({ id, content }) => [id, content.slice(content.indexOf(" ") + 1)]));
    cursor = metadata.next_cursor;
  }
  expect(queued).toEqual(expect.arrayContaining([...acknowledged]));
  expect(new Set(queued.map(([, content]) => content)).size).toBe(queued.length);
});
