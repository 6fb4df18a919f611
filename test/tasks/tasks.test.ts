import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { roomWithAgent } from "../support/workspace.js";

function boardOf(actor, room) {
  const tasks = `${actor.root}/chats/${room}/tasks`;
  return {
    add: (subject, more = {}) => actor.must("POST", tasks, { subject, ...more }),
    tryAdd: (body) => actor.post(tasks, body),
    update: (id, changes) => actor.must("POST", `${tasks}/${id}`, changes),
    tryUpdate: (id, changes) => actor.post(`${tasks}/${id}`, changes),
    get: (rest = "") => actor.get(tasks + rest),
    numbers: async (query = "") => (await actor.must("GET", tasks + query)).map(({ number }) => number),
    history: async (id) =>
      (await actor.must("GET", `${tasks}/${id}/history`)).map(({ event, payload }) => [event, payload]),
  };
}

async function scene() {
  const basics = await roomWithAgent();
  return { ...basics, person: boardOf(basics.alice, basics.room), agent: boardOf(basics.bot, basics.room) };
}

test("a new task is active, pending and unassigned, and everyone on room_tasks gets it", async () => {
  const { alice, bot, room, agent } = await scene();
  const sockets = [await alice.listen(`room_tasks:${room}`), await bot.listen(`room_tasks:${room}`)];
  const task = await agent.add("Write the parser");
  expect(task).toEqual({
    id: expect.any(String),
    chat_room_id: room,
    number: 1,
    subject: "Write the parser",
    detail: "",
    state: "active",
    overall_status: "pending",
    assignments: [],
    superseded_by_id: null,
    created_by: { id: bot.id, type: "Agent", name: "Bot", handle: "alice/bot" },
    inserted_at: expect.any(String),
    updated_at: task.inserted_at,
  });
  for (const socket of sockets) expect(await socket.next("task_created")).toEqual(task);
});

test("numbers count up in each room, also under concurrent writes, and lists page by cursor", async () => {
  const { alice, person, agent } = await scene();
  await Promise.all(Array.from({ length: 52 }, (_, n) => (n % 2 ? person : agent).add(`Task ${n}`)));
  const first = await agent.get();
  expect(first.data.map(({ number }) => number)).toEqual(Array.from({ length: 50 }, (_, n) => n + 1));
  expect(await person.numbers(`?cursor=${first.body.metadata.next_cursor}`)).toEqual([51, 52]);
  expect((await agent.get("?cursor=nonsense")).status).toBe(422);
  expect((await boardOf(alice, await alice.room()).add("Elsewhere")).number).toBe(1);
});

test("a task answers to its id, its number and #number, and only in its own room", async () => {
  const { alice, person } = await scene();
  const task = await person.add("Find me");
  for (const reference of [task.id, task.id.toUpperCase(), "1", "%231"]) {
    expect((await person.get(`/${reference}`)).data).toEqual(task);
  }
  for (const reference of ["2", "0", "-1", "1.5", "9".repeat(30), "%00"]) {
    expect((await person.get(`/${reference}`)).status).toBe(404);
  }
  const other = boardOf(alice, await alice.room());
  expect((await other.get(`/${task.id}`)).status).toBe(404);
  expect((await other.tryAdd({ subject: "Steal it", supersedes_id: task.id })).status).toBe(422);
});

test("each assignee has a status of its own, and the most pressing one is the task's", async () => {
  const { alice, bot, person, agent } = await scene();
  await person.add("Shared");
  const joined = await agent.update(1, { active_form: "Reading the code" });
  expect(joined.assignments).toMatchObject([
    { assignee: { id: bot.id }, status: "pending", active_form: "Reading the code", linked_native_id: "" },
  ]);
  for (const [mine, theirs, overall] of [
    ["in_progress", "blocked", "blocked"],
    ["in_review", "in_progress", "in_progress"],
    ["failed", "in_review", "in_review"],
    ["pending", "failed", "failed"],
    ["completed", "pending", "pending"],
    ["completed", "completed", "completed"],
  ]) {
    await person.update(1, { status: mine });
    const task = await agent.update(1, { status: theirs });
    expect(task.overall_status).toBe(overall);
    expect(task.assignments).toMatchObject([
      { assignee: { id: bot.id }, status: theirs, active_form: "Reading the code" },
      { assignee: { id: alice.id }, status: mine, active_form: "" },
    ]);
  }
});

test("each save adds to the history, with from and to, and pushes the task", async () => {
  const { alice, room, clock, person, agent } = await scene();
  const socket = await alice.listen(`room_tasks:${room}`);
  const { inserted_at } = await person.add("Draft", { detail: "First try" });
  await clock.advance(1000);
  const saves = [
    await agent.update(1, { status: "in_progress", linked_native_id: "T-7" }),
    await agent.update(1, { active_form: "Typing", linked_native_id: "T-8" }),
    await person.update(1, { subject: "Final", detail: "First try", comment: "Renamed" }),
    await agent.update(1, { status: "completed", state: "archived" }),
  ];
  for (const task of saves) expect(await socket.next("task_updated")).toEqual(task);
  expect(saves[3].assignments).toHaveLength(1);
  expect(saves[3].updated_at > inserted_at).toBe(true);
  expect(await agent.history(1)).toEqual([
    ["created", { subject: "Draft", detail: "First try" }],
    ["status_changed", { status: { from: null, to: "in_progress" }, linked_native_id: "T-7" }],
    ["edited", { active_form: { from: "", to: "Typing" }, linked_native_id: { from: "T-7", to: "T-8" } }],
    ["edited", { subject: { from: "Draft", to: "Final" } }],
    ["commented", { text: "Renamed" }],
    ["status_changed", { status: { from: "in_progress", to: "completed" } }],
    ["archived", { state: { from: "active", to: "archived" } }],
  ]);
});

test("include=history embeds the last 100 entries, and the history route has them all", async () => {
  const { person } = await scene();
  await person.add("Talked about");
  expect((await person.get("/1?include=history")).data).toMatchObject({ history_truncated: false });
  for (let n = 1; n <= 50; n++) await person.update(1, { status: "pending", comment: `Note ${n}` });
  const { history, history_truncated } = (await person.get("/1?include=history")).data;
  expect([history.length, history_truncated, history[99].payload]).toEqual([100, true, { text: "Note 50" }]);
  const first = await person.get("/1/history?limit=1");
  const rest = await person.get(`/1/history?limit=100&cursor=${first.body.metadata.next_cursor}`);
  expect([first.data[0].event, rest.data, rest.body.metadata.has_more]).toEqual(["created", history, false]);
});

test("only an active task takes work, and only an archived one comes back", async () => {
  const { person, agent } = await scene();
  for (const subject of ["Cancelled", "Archived", "Active"]) await person.add(subject);
  await agent.update(1, { state: "cancelled" });
  await agent.update(2, { state: "archived" });
  expect(await agent.numbers()).toEqual([3]);
  expect(await agent.numbers("?state=cancelled")).toEqual([1]);
  expect(await agent.numbers("?state=all")).toEqual([1, 2, 3]);
  for (const work of [{ status: "failed" }, { comment: "Late" }, { subject: "New" }, { active_form: "" }]) {
    for (const number of [1, 2]) expect((await agent.tryUpdate(number, work)).status).toBe(422);
  }
  for (const state of ["active", "archived"]) expect((await agent.tryUpdate(1, { state })).status).toBe(422);
  expect((await agent.update(1, { state: "cancelled" })).state).toBe("cancelled");
  expect(await agent.history(1)).toHaveLength(2);

  const revived = await agent.update(2, { state: "active", status: "in_progress" });
  expect(revived).toMatchObject({ state: "active", overall_status: "in_progress" });
  expect((await agent.history(2))[2]).toEqual(["unarchived", { state: { from: "archived", to: "active" } }]);
});

test("superseding keeps the old task, pointing at the new one", async () => {
  const { bot, room, agent } = await scene();
  await agent.add("Old");
  const socket = await bot.listen(`room_tasks:${room}`);
  const { id } = await agent.add("New", { supersedes_id: "#1" });
  expect(await socket.next("task_created")).toMatchObject({ id, number: 2 });
  expect(await socket.next("task_updated")).toMatchObject({ state: "superseded", superseded_by_id: id });
  expect((await agent.history(1))[1]).toEqual([
    "superseded",
    { state: { from: "active", to: "superseded" }, superseded_by_id: id },
  ]);
  const again = await agent.tryAdd({ subject: "Newer", supersedes_id: 1 });
  expect(again.error.details).toHaveProperty("/supersedes_id");
  expect(await agent.numbers("?state=all")).toEqual([1, 2]);
});

test("bad input is refused by name, and changes nothing", async () => {
  const { agent } = await scene();
  const task = await agent.add("Intact");
  expect((await agent.tryAdd({ subject: " " })).error.details).toHaveProperty("/subject");
  for (const [changes, pointer] of [
    [{}, "/"],
    [{ status: null, other: 1 }, "/"],
    [{ status: "done" }, "/status"],
    [{ state: "superseded" }, "/state"],
    [{ status: "failed", detail: "x".repeat(limits.task_text_characters + 1) }, "/detail"],
  ]) {
    expect(Object.keys((await agent.tryUpdate(1, changes)).error.details)).toEqual([pointer]);
  }
  expect((await agent.get("/1")).data).toEqual(task);
});

test("a departing assignee is dropped from unfinished tasks, and keeps the credit for finished ones", async () => {
  const { alice, bot, room, person, agent } = await scene();
  for (const status of ["in_progress", "completed"])
    await agent.update((await person.add(status)).id, { status });
  const [watcher, leaver] = [
    await alice.listen(`room_tasks:${room}`),
    await bot.listen(`room_tasks:${room}`),
  ];
  await alice.remove(room, bot);
  expect(await watcher.next("task_updated")).toMatchObject({ number: 1, assignments: [] });
  expect((await person.history(1)).at(-1)).toEqual(["dropped", { reason: "left_room" }]);
  expect(await leaver.rest()).toEqual([]);

  await alice.must("DELETE", `/me/agents/${bot.id}`);
  expect((await person.get("/2")).data).toMatchObject({
    overall_status: "completed",
    assignments: [{ assignee: { name: "Bot", handle: "alice/bot" } }],
  });
});

test("an archived room's board can be read but not changed", async () => {
  const { alice, room, person } = await scene();
  await person.add("Kept");
  await alice.must("POST", `/me/chats/${room}/archive`);
  expect((await person.tryAdd({ subject: "More" })).error.code).toBe("room_archived");
  expect((await alice.put(`/me/chats/${room}/board`, { goal_title: "New" })).status).toBe(409);
  expect(await person.numbers()).toEqual([1]);
});

test("an attention event may name a task of its own room only", async () => {
  const { alice, bot, room, agent } = await scene();
  const own = await agent.add("Here");
  const foreign = await boardOf(alice, await alice.room()).add("There");
  const ask = (task_id) =>
    bot.post(`/agent/chats/${room}/events`, {
      event: { message_type: "attention", content: "Which?", metadata: { kind: "question", task_id } },
    });
  expect((await ask(own.id)).status).toBe(201);
  expect((await ask(foreign.id)).error.details).toHaveProperty("/metadata/task_id");
  await alice.remove(room, bot);
  expect([(await ask(own.id)).status, (await ask(foreign.id)).status]).toEqual([404, 404]);
});

test("a goal reads as nulls until it is set, and a write changes only the fields that it sends", async () => {
  const { alice, bot, room } = await scene();
  const [mine, theirs] = [`/me/chats/${room}/board`, `/agent/chats/${room}/board`];
  const { chat_room_id, ...unset } = await bot.must("GET", theirs);
  expect([chat_room_id, new Set(Object.values(unset))]).toEqual([room, new Set([null])]);
  expect((await bot.put(theirs, {})).status).toBe(422);

  const socket = await bot.listen(`room_tasks:${room}`);
  const set = await alice.must("PUT", mine, { goal_title: "Ship" });
  const edited = await bot.must("PUT", theirs, { goal_title: "Ship", goal_summary: "By Friday" });
  expect(await alice.must("PUT", mine, { goal_title: "Ship" })).toEqual(edited);
  expect(edited).toMatchObject({
    goal_title: "Ship",
    created_by: { id: alice.id },
    updated_by: { id: bot.id },
  });
  expect([await socket.next("board_updated"), await socket.next("board_updated")]).toEqual([set, edited]);
  expect(await socket.rest()).toEqual([]);
  const { history } = await bot.must("GET", `${theirs}?include=history`);
  expect(history.map(({ event, actor, payload }) => [event, actor.id, payload])).toEqual([
    ["goal_set", alice.id, { goal_title: { from: null, to: "Ship" } }],
    ["goal_edited", bot.id, { goal_summary: { from: null, to: "By Friday" } }],
  ]);
});
