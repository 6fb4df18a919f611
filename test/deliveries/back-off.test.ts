import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

test("a loop on /next that always fails one message finishes the others and ends", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const [bad, ...good] = [
    await alice.say(room, "bad", bot),
    await alice.say(room, "one", bot),
    await alice.say(room, "two", bot),
  ];
  const offered = [];
  for (let message = await bot.next(room); message; message = await bot.next(room)) {
    offered.push(message.id);
    await bot.mark(room, message.id, "processing", message.id === bad ? "failed" : "processed");
  }
  expect(offered).toEqual([bad, bad, ...good]);
});

test("a failed message waits 5 s, doubling to 15 min, behind other work, and is parked after 10 offers", async () => {
  const { workspace, alice, bot, room, clock } = await roomWithAgent();
  const id = await alice.say(room, "bad", bot);
  await bot.mark(room, id, "processing", "failed");
  expect((await bot.next(room)).id).toBe(id);

  await clock.advance(5000);
  const newer = await alice.say(room, "newer", bot);
  expect((await bot.next(room)).id).toBe(newer);
  await bot.mark(room, newer, "processing", "processed");
  expect((await bot.next(room)).id).toBe(id);

  await workspace.restart();
  for (const seconds of [10, 20, 40, 80, 160, 320, 640, 900]) {
    await clock.advance(seconds * 1000 - 1);
    expect(await bot.next(room)).toBeUndefined();
    await clock.advance(1);
    expect((await bot.next(room)).id).toBe(id);
  }
  await clock.advance(86_400_000);
  expect(await bot.next(room)).toBeUndefined();
  expect(await bot.must("GET", `/agent/chats/${room}/messages?status=failed`)).toMatchObject([
    { id, metadata: { withheld: { [bot.id]: "parked" } } },
  ]);
  await bot.mark(room, id, "processing", "processed");
  expect(await bot.must("GET", `/agent/chats/${room}/messages`)).toEqual([]);
});

async function halfDone() {
  const scene = await roomWithAgent();
  const { alice, bot, room } = scene;
  const [stuck, waiting] = [await alice.say(room, "stuck", bot), await alice.say(room, "waiting", bot)];
  await bot.mark(room, stuck, "processing");
  const spin = async () => {
    for (let offer = 0; offer < 20; offer++) expect((await bot.next(room)).id).toBe(stuck);
    expect((await bot.next(room)).id).toBe(waiting);
  };
  return { ...scene, stuck, spin };
}

test("a processing message keeps its place for a client that polls calmly", async () => {
  const { bot, room, clock, stuck } = await halfDone();
  for (let poll = 0; poll < 30; poll++) {
    expect((await bot.next(room)).id).toBe(stuck);
    await clock.advance(1000);
  }
});

test("a client that spins on a processing message gets past it, until a join or play", async () => {
  const { alice, bot, room, stuck, spin } = await halfDone();
  await spin();
  await bot.listen(`chat_room:${room}`);
  await spin();
  await alice.must("POST", `/me/chats/${room}/agents/play`);
  expect((await bot.next(room)).id).toBe(stuck);
});
