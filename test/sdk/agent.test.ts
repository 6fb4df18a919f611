import { expect, test } from "vitest";
import { SupersededError, startAgent, UnauthorizedError } from "../../src/client/index.js";
import { aborted, gate, runAgent, watchedRoom, watchRoom } from "./scene.js";

test("a returned string is the reply to the sender, and the mention ends processed", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const waiting = await alice.say(room, "@alice/bot, from before", bot);
  await runAgent(bot, (turn) => `${turn.sender.type} said: ${turn.text}`);
  expect((await seen.said(bot)).text).toBe("@alice User said: from before");
  expect((await seen.reached(waiting, bot, "processed")).attempts).toHaveLength(1);

  await alice.say(room, "live", bot);
  expect((await seen.said(bot)).text).toBe("@alice User said: live");
});

test("a handler that throws fails the mention, which is tried again at once and then after a back-off", async () => {
  const { alice, bot, room, seen, clock } = await watchedRoom();
  const agent = await runAgent(bot, ({ text, attempt }) => {
    if (text === "hard" && attempt < 3) throw new Error(`broke ${attempt}`);
    return `${text} ${attempt}`;
  });
  const hard = await alice.say(room, "hard", bot);
  await seen.reached(hard, bot, "failed");
  await alice.say(room, "easy", bot);
  expect((await seen.said(bot)).text).toBe("@alice easy 1");
  expect((await seen.reached(hard, bot, "failed")).attempts).toHaveLength(2);
  expect(agent.errors.map(({ message }) => message)).toEqual(["broke 1", "broke 2"]);

  await clock.advance(5000);
  const { attempts } = await seen.reached(hard, bot, "processed");
  expect(attempts.map(({ error }) => error)).toEqual(["broke 1", "broke 2", null]);
  expect((await seen.said(bot)).text).toBe("@alice hard 3");
});

test("a room's mentions run one at a time and in order, while other rooms go on", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const other = await alice.room(bot);
  const seenOther = await watchRoom(alice, other);
  const [started, release] = [gate(), gate()];
  const order = [];
  await runAgent(bot, async ({ text }) => {
    order.push(text);
    started.open();
    if (text === "slow") await release;
    return text;
  });
  for (const text of ["slow", "second", "third"]) await alice.say(room, text, bot);
  await started;
  await alice.say(other, "elsewhere", bot);
  await seenOther.said(bot);
  expect(order).toEqual(["slow", "elsewhere"]);

  release.open();
  for (const text of ["slow", "second", "third"]) expect((await seen.said(bot)).text).toBe(`@alice ${text}`);
});

test("concurrency bounds the turns of all rooms", async () => {
  const { alice, bot } = await watchedRoom();
  const [full, done] = [gate(), gate()];
  let [running, most, finished] = [0, 0, 0];
  for (let index = 0; index < 5; index++) await alice.say(await alice.room(bot), "go", bot);
  async function handler(turn) {
    most = Math.max(most, ++running);
    if (running === 2) full.open();
    await full;
    await turn.note("working");
    running--;
    if (++finished === 5) done.open();
  }
  await runAgent(bot, handler, { concurrency: 2 });
  await done;
  expect(most).toBe(2);
});

test("a mention that is skipped or edited while it waits is skipped, or read as edited", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const release = gate();
  await runAgent(bot, async ({ text }) => (await release) ?? text);
  const ids = [];
  for (const text of ["first", "unwanted", "tpyo"]) ids.push(await alice.say(room, text, bot));
  await alice.must("POST", `/me/chats/${room}/messages/${ids[1]}/deliveries/${bot.id}/skip`);
  await alice.must("PATCH", `/me/chats/${room}/messages/${ids[2]}`, { message: { content: "typo" } });
  release.open();
  await seen.reached(ids[2], bot, "processed");
  expect((await seen.rowsFrom(bot)).map(({ text }) => text)).toEqual(["@alice first", "@alice typo"]);
});

test("people see the agent working, on what, and when it is done", async () => {
  const { alice, bot, room } = await watchedRoom();
  const socket = await alice.listen(`room_activity:${room}`);
  const [search, finish] = [gate(), gate()];
  await runAgent(bot, async (turn) => {
    await search;
    turn.setActivity({ kind: "tool_call", name: "search" });
    await finish;
  });
  await alice.say(room, "go", bot);
  expect(await socket.next("agent_activity_started")).toMatchObject({ agent_id: bot.id });
  search.open();
  expect((await socket.next("agent_activity_changed")).activity).toEqual({
    kind: "tool_call",
    name: "search",
  });
  finish.open();
  expect(await socket.next("agent_activity_stopped")).toMatchObject({ working: false });
});

test("the activity signal is repeated, so it returns after it has lapsed", async () => {
  const { alice, bot, room, clock } = await watchedRoom();
  const socket = await alice.listen(`room_activity:${room}`);
  await runAgent(bot, (turn) => aborted(turn.signal));
  await alice.say(room, "go", bot);
  await socket.next("agent_activity_started");
  await clock.advance(11_000);
  await socket.next("agent_activity_stopped");
  expect(await socket.next("agent_activity_started")).toMatchObject({ working: true });
});

test("interrupt aborts the turn, which posts no more and does not run again", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const [started, reason] = [gate(), gate()];
  await runAgent(bot, async ({ text, signal }) => {
    started.open();
    if (text === "long") reason.open(await aborted(signal));
    return text;
  });
  const long = await alice.say(room, "long", bot);
  const next = await alice.say(room, "next", bot);
  await started;
  await alice.must("POST", `/me/chats/${room}/agents/interrupt`);
  expect(await reason).toMatchObject({ name: "TurnAbortedError", kind: "interrupt" });
  expect((await seen.reached(long, bot, "processed")).attempts).toHaveLength(1);
  await seen.reached(next, bot, "processed");
  expect((await seen.rowsFrom(bot)).map(({ text }) => text)).toEqual(["@alice next"]);
});

test("stop aborts the turn, and play runs it again, however often that happens", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const kinds = [];
  await runAgent(bot, async (turn) => {
    if (turn.attempt > 4) return "finished";
    await turn.event("thought", "Starting");
    kinds.push((await aborted(turn.signal)).kind);
  });
  await alice.say(room, "go", bot);
  for (let round = 0; round < 4; round++) {
    await seen.event("thought");
    await alice.must("POST", `/me/chats/${room}/agents/stop`);
    await alice.must("POST", `/me/chats/${room}/agents/play`);
  }
  expect((await seen.said(bot)).text).toBe("@alice finished");
  expect(kinds).toEqual(["stop", "stop", "stop", "stop"]);
});

test("removal from the room aborts the turn", async () => {
  const { alice, bot, room } = await watchedRoom();
  const started = gate();
  const agent = await runAgent(bot, ({ signal }) => {
    started.open(signal);
    return aborted(signal);
  });
  await alice.say(room, "go", bot);
  const signal = await started;
  await alice.remove(room, bot);
  expect((await aborted(signal)).kind).toBe("removed");
  await agent.close();
  expect(agent.errors).toEqual([]);
});

test("a superseded agent ends for good, and the newer one takes its turn over", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const started = gate();
  const older = await runAgent(bot, async ({ signal }) => {
    started.open();
    await aborted(signal);
    return "older";
  });
  await alice.say(room, "go", bot);
  await started;
  await runAgent(bot, () => "newer");
  expect(await older.closed).toBeInstanceOf(SupersededError);
  expect((await seen.said(bot)).text).toBe("@alice newer");
});

test("an agent whose key ends stops, and says why", async () => {
  const { alice, bot } = await watchedRoom();
  const agent = await runAgent(bot, () => {});
  await alice.must("DELETE", `/me/agents/${bot.id}`);
  expect(await agent.closed).toBeInstanceOf(UnauthorizedError);
});

test("a start that cannot work is refused with the cause", async () => {
  const { workspace, alice, bot } = await watchedRoom();
  const options = { url: workspace.url, apiKey: bot.apiKey, handler() {} };
  await expect(startAgent({ ...options, apiKey: undefined })).rejects.toThrow("needs its apiKey");
  await expect(startAgent({ ...options, handler: undefined })).rejects.toThrow("needs a handler");
  await expect(startAgent({ ...options, concurrency: 0 })).rejects.toThrow("at least 1");
  await expect(startAgent({ ...options, apiKey: "wrong" })).rejects.toThrow(UnauthorizedError);
  await expect(startAgent({ ...options, apiKey: alice.apiKey })).rejects.toThrow(/agent/i);
});
