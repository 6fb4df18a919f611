import { expect, test } from "vitest";
import { SECOND } from "../../src/core/clock.js";
import { roomWithAgent } from "../support/workspace.js";

async function scene() {
  const base = await roomWithAgent();
  const { alice, bot, room } = base;
  const socket = await alice.listen(`room_activity:${room}`);
  const [execution] = await alice.must("GET", `/me/agents/${bot.id}/executions`);
  return {
    ...base,
    socket,
    pair: { agent_id: bot.id, execution_id: execution.id },
    report: (working, activity?) => bot.post(`/agent/chats/${room}/activity`, { working, activity }),
    heard: async () =>
      (await socket.rest()).map(({ event, payload }) => [event.replace("agent_activity_", ""), payload]),
    workingNow: async () =>
      (await (await alice.connect()).tryJoin(`room_activity:${room}`)).response.working_agents,
  };
}

test("a start, each change and the stop are pushed, and a repeat is not", async () => {
  const { pair, report, heard, workingNow } = await scene();
  const tool = { kind: "tool_call", name: "grep" };
  for (const activity of [undefined, undefined, tool, tool, { kind: "dreaming", name: "dropped" }])
    await report(true, activity);
  const last = { ...pair, working: true, activity: { kind: "dreaming" } };
  expect(await workingNow()).toEqual([last]);
  expect([(await report(false)).data, (await report(false)).data]).toEqual([
    { working: false },
    { working: false },
  ]);
  expect(await heard()).toEqual([
    ["started", { ...pair, working: true }],
    ["changed", { ...pair, working: true, activity: tool }],
    ["changed", last],
    ["stopped", { ...pair, working: false }],
  ]);
  expect(await workingNow()).toEqual([]);
  expect((await report(true, { ...tool, name: "x".repeat(1025) })).status).toBe(422);
});

test("work lapses 10 seconds after the last report", async () => {
  const { clock, pair, report, heard } = await scene();
  for (let repeats = 0; repeats < 2; repeats++) {
    await report(true);
    await clock.advance(10 * SECOND - 1);
  }
  expect((await heard()).map(([change]) => change)).toEqual(["started"]);
  await clock.advance(1);
  expect(await heard()).toEqual([["stopped", { ...pair, working: false }]]);
});

test("work ends when the agent is stopped or removed", async () => {
  const { alice, bot, room, report, heard } = await scene();
  await report(true);
  await alice.must("POST", `/me/chats/${room}/agents/stop`);
  await report(true);
  await alice.must("POST", `/me/chats/${room}/agents/play`);
  await report(true);
  await alice.remove(room, bot);
  expect((await report(true)).status).toBe(404);
  expect((await heard()).map(([change]) => change)).toEqual(["started", "stopped", "started", "stopped"]);
});
