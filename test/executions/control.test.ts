import { expect, test } from "vitest";
import { iso } from "../../src/core/clock.js";
import { roomWithAgent } from "../support/workspace.js";

/** `bot` is in two rooms, and listens for orders. */
async function scene() {
  const base = await roomWithAgent();
  const { alice, bot } = base;
  const second = await alice.room(bot);
  const executions = () => alice.must("GET", `/me/agents/${bot.id}/executions`);
  const [{ id: execution }] = await executions();
  const order = (mode) => alice.must("POST", `/me/agents/${bot.id}/executions/${execution}/${mode}`);
  return {
    ...base,
    second,
    executions,
    execution,
    order,
    socket: await bot.listen(`agent_control:${bot.id}`),
  };
}

test("an agent has an execution for each room, which runs while a turn is open", async () => {
  const { alice, bot, room, second, executions } = await scene();
  const id = await alice.say(room, "Work", bot);
  const states = async () => (await executions()).map(({ chat_room_id, status }) => [chat_room_id, status]);
  await bot.mark(room, id, "processing");
  expect(await states()).toEqual([
    [room, "running"],
    [second, "waiting"],
  ]);
  await bot.mark(room, id, "processed");
  await alice.remove(second, bot);
  expect(await states()).toEqual([[room, "waiting"]]);
});

test("each order reaches the agent with its scope, and a correlation id of its own", async () => {
  const { alice, bot, room, execution, order, socket } = await scene();
  const heard = [];
  async function expectOrder(mode, scope, room_id) {
    const { correlation_id, ...fields } = await socket.next("agent.control");
    heard.push(correlation_id);
    expect(fields).toEqual({
      type: "agent.control",
      mode,
      scope,
      agent_id: bot.id,
      execution_id: execution,
      room_id,
      reason: "user_requested",
    });
  }
  for (const mode of ["stop", "play", "interrupt"]) {
    expect(await alice.must("POST", `/me/chats/${room}/agents/${mode}`)).toEqual({
      mode,
      agent_ids: [bot.id],
    });
    await expectOrder(mode, "room", room);
    await order(mode);
    await expectOrder(mode, "agent", mode === "interrupt" ? null : room);
  }
  expect(new Set(heard).size).toBe(6);
});

test("a stopped agent gets the answers that Band's SDKs expect, in that room alone and after a restart too", async () => {
  const { workspace, clock, alice, bot, room, second, order } = await scene();
  const id = await alice.say(room, "Half done", bot);
  await bot.mark(room, id, "processing");
  expect(await order("stop")).toMatchObject({ status: "waiting", stopped_at: iso(clock.now()) });
  const queued = await alice.say(room, "Meanwhile", bot);
  await workspace.restart();

  const base = `/agent/chats/${room}`;
  expect((await bot.get(`${base}/messages/next`)).status).toBe(204);
  for (const mark of ["processing", "processed", "failed"]) {
    expect((await bot.post(`${base}/messages/${id}/${mark}`, { error: "Stopped" })).status).toBe(204);
  }
  for (const reply of [
    await bot.post(`${base}/messages`, { message: { content: "Late", mentions: [{ id: alice.id }] } }),
    await bot.post(`${base}/events`, { event: { message_type: "thought", content: "Late" } }),
  ]) {
    expect(reply).toMatchObject({
      status: 403,
      error: { code: "forbidden", message: expect.stringContaining("execution is stopped") },
    });
  }
  expect(await bot.must("POST", `${base}/activity`, { working: true })).toEqual({ working: false });
  await bot.say(second, "Still here", alice);

  expect((await order("play")).stopped_at).toBeNull();
  expect(await bot.next(room)).toMatchObject({
    id,
    metadata: { delivery_status: { [bot.id]: { status: "processing", current_attempt: 1 } } },
  });
  await bot.mark(room, id, "processed");
  expect((await bot.next(room)).id).toBe(queued);
});

test("a room's stop covers all its agents, whoever owns them, and an interrupt stores nothing", async () => {
  const { workspace, alice, bot, room, order, executions } = await scene();
  const bob = await workspace.user("bob");
  const helper = await bob.agent("Helper");
  await alice.add(room, bob);
  await bob.add(room, helper);
  const before = await executions();
  await order("interrupt");
  expect(await executions()).toEqual(before);

  expect((await alice.must("POST", `/me/chats/${room}/agents/stop`)).agent_ids).toEqual([bot.id, helper.id]);
  const [theirs] = await bob.must("GET", `/me/agents/${helper.id}/executions`);
  expect(theirs.stopped_at).not.toBeNull();
  expect((await alice.post(`/me/agents/${bot.id}/executions/${theirs.id}/play`)).status).toBe(404);
});

test.each(["is removed", "leaves"])(
  "a stop still holds for an agent that %s and is added again",
  async (how) => {
    const { workspace, alice, bot, room } = await roomWithAgent();
    const helper = await alice.agent("Helper");
    await bot.add(room, helper);
    const execution = async () => (await alice.must("GET", `/me/agents/${helper.id}/executions`))[0];
    const order = async (mode) =>
      alice.must("POST", `/me/agents/${helper.id}/executions/${(await execution()).id}/${mode}`);
    const leave = () => (how === "leaves" ? helper : bot).remove(room, helper);
    const { stopped_at } = await order("stop");

    await leave();
    await workspace.restart();
    await bot.add(room, helper);

    const id = await bot.say(room, "Carry on", helper);
    expect((await execution()).stopped_at).toBe(stopped_at);
    expect((await helper.get(`/agent/chats/${room}/messages/next`)).status).toBe(204);
    await order("play");
    await leave();
    await bot.add(room, helper);
    expect((await helper.next(room)).id).toBe(id);
  },
);

test("a room's play also lifts the stop of an agent that is away", async () => {
  const { alice, bot, room } = await roomWithAgent();
  await alice.must("POST", `/me/chats/${room}/agents/stop`);
  await alice.remove(room, bot);
  await alice.must("POST", `/me/chats/${room}/agents/play`);
  await alice.add(room, bot);
  expect(await alice.must("GET", `/me/agents/${bot.id}/executions`)).toMatchObject([{ stopped_at: null }]);
});
