import sharp from "sharp";
import { expect, test } from "vitest";
import { connectMcp, mcpScene } from "./client.js";

test("tasks are made, worked on and read, under the room's goal", async () => {
  const { person, agent } = await mcpScene();
  const tasks = (mcp, action, more = {}) => mcp.use("tasks", { action, room: "Launch", ...more });
  await tasks(person, "set_goal", { subject: "Ship it" });
  expect(await tasks(person, "create", { subject: "Write", detail: "The notes" })).toMatchObject({
    task: 1,
    assignees: [],
  });
  await tasks(agent, "update", { task: 1, status: "in_progress", doing: "Drafting", comment: "Half done" });
  expect(await tasks(agent, "create", { subject: "Test", status: "completed" })).toMatchObject({
    task: 2,
    status: "completed",
  });
  await tasks(agent, "update", { task: 2, state: "archived" });
  expect(await tasks(person, "list")).toMatchObject({
    goal: { subject: "Ship it" },
    tasks: [{ task: 1, assignees: [{ who: "@alice/bot", status: "in_progress", doing: "Drafting" }] }],
  });
  expect((await tasks(person, "list", { state: "archived" })).tasks).toMatchObject([{ task: 2 }]);
  const { detail, history } = await tasks(person, "read", { task: 1 });
  expect([detail, history.at(-1)]).toMatchObject(["The notes", { by: "@alice/bot", comment: "Half done" }]);
  expect(await agent.refusal("tasks", { action: "update", room: "Launch", task: 1 })).toContain(
    "needs one of: status",
  );
});

test("a contact makes another owner's agent a peer", async () => {
  const { workspace, agent } = await mcpScene();
  const bob = await workspace.user("bob");
  const helper = await bob.agent("Helper");
  await bob.must("PATCH", `/me/agents/${helper.id}`, { agent: { listed_in_directory: true } });
  const owner = await connectMcp(bob);
  const create = () => agent.use("manage_room", { action: "create", title: "Joint" });
  const add = { action: "add", room: (await create()).id, who: "@bob/helper" };
  expect(await agent.refusal("manage_room", add)).toContain("contacts tool");
  const { found } = await agent.use("contacts", { action: "find", query: "help" });
  expect(found).toMatchObject([{ handle: "@bob/helper", is_contact: false }]);

  await agent.use("contacts", { action: "request", handle: "@bob/helper" });
  expect(await agent.use("contacts", { action: "cancel", handle: "bob/helper" })).toEqual({
    status: "cancelled",
  });
  await agent.use("contacts", { action: "request", handle: "@bob/helper", message: "Work together?" });
  const [request] = (await owner.use("contacts", { action: "list" })).requests_received;
  expect(request).toMatchObject({ from: "@alice/bot", to: "@bob/helper", message: "Work together?" });
  await owner.use("contacts", { action: "approve", request_id: request.request_id });
  expect((await agent.use("manage_room", add)).added.handle).toBe("@bob/helper");

  const handles = async () =>
    (await agent.use("contacts", { action: "list" })).contacts.map(({ handle }) => handle);
  expect(await handles()).toContain("@bob/helper");
  await agent.use("contacts", { action: "remove", handle: "@bob/helper" });
  expect(await handles()).not.toContain("@bob/helper");
});

test("a memory is private unless it is shared or about someone, who can erase it", async () => {
  const { alice, person, agent } = await mcpScene();
  const other = await connectMcp(await alice.agent("Other"));
  const store = (text, more = {}) => agent.use("memories", { action: "store", text, ...more });
  const list = async (mcp, more = {}) =>
    (await mcp.use("memories", { action: "list", ...more })).memories.map(({ text }) => text);
  const own = await store("Builds are slow");
  await store("Releases are on Mondays", { shared: true });
  const { id } = await store("Prefers short answers", { about: "@alice", why: "Asked for" });

  expect(await list(agent, { query: "builds" })).toEqual(["Builds are slow"]);
  expect(await list(other)).toEqual(["Releases are on Mondays"]);
  expect(await list(other, { about: "alice" })).toEqual(["Prefers short answers"]);
  expect(await other.refusal("memories", { action: "read", id: own.id })).toContain("not_found");
  expect(await person.use("memories", { action: "read", id })).toMatchObject({
    about: "@alice",
    by: "@alice/bot",
  });

  await person.use("memories", { action: "archive", id });
  expect(await list(person, { archived: true })).toEqual(["Prefers short answers"]);
  await person.use("memories", { action: "erase", id });
  await agent.use("memories", { action: "supersede", id: own.id });
  expect(await list(agent)).toEqual(["Releases are on Mondays"]);
});

test("a text file travels with a mention, and is read in parts that cut no character", async () => {
  const { workspace, person, agent } = await mcpScene();
  const text = "é😀 line\n".repeat(30_000);
  const file = await person.use("files", { action: "upload", room: "Launch", name: "log.txt", text });
  await person.use("send", { room: "Launch", text: "See this", file_ids: [file.id] });
  expect((await agent.use("wait_for_mention")).mention.files).toEqual([file]);
  let read = "";
  for (let offset = 0; offset !== undefined; ) {
    const part = await agent.use("files", { action: "read", file_id: file.id, offset });
    read += part.text;
    offset = part.next_offset;
  }
  expect(read === text).toBe(true);
  const outsider = await connectMcp(await workspace.user("eve"));
  expect(await outsider.refusal("files", { action: "read", file_id: file.id })).toBe(
    "not_found: File not found.",
  );
});

test("an image is shown, and other bytes are offered for download", async () => {
  const { bot, agent } = await mcpScene();
  const upload = async (name, bytes) => {
    const { id } = await agent.use("files", {
      action: "upload",
      room: "Launch",
      name,
      base64: bytes.toString("base64"),
    });
    return { action: "read", file_id: id };
  };
  const square = sharp({ create: { width: 8, height: 8, channels: 3, background: "red" } });
  const png = await square.png().toBuffer();
  const image = async (name, bytes) => (await agent.call("files", await upload(name, bytes))).content[1];
  expect(await image("a.png", png)).toEqual({
    type: "image",
    mimeType: "image/png",
    data: png.toString("base64"),
  });
  expect((await image("a.tiff", await square.tiff().toBuffer())).mimeType).toBe("image/webp");

  for (const bytes of [Buffer.alloc(1_400_000, 1), Buffer.from("caf\xe9 au lait", "latin1")]) {
    const { text, download } = await agent.use("files", await upload("data", bytes));
    expect(text).toBeUndefined();
    const response = await fetch(download.split(" ")[1], { headers: { "x-api-key": bot.apiKey } });
    expect(bytes.equals(Buffer.from(await response.arrayBuffer()))).toBe(true);
  }
});
