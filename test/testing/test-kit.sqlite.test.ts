import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startAgent } from "../../src/client/index.js";
import { ManualClock, startTestServer } from "../../src/testing/index.js";

async function scene(handler, options = {}) {
  const server = await startTestServer(options);
  onTestFinished(() => server.close());
  const owner = await server.addUser("owner");
  const agent = await server.addAgent(owner, "Echo");
  const room = await server.addRoom(owner, [agent], "Trial");
  if (handler) {
    const running = await startAgent({ url: server.url, apiKey: agent.apiKey, handler, onError() {} });
    onTestFinished(() => running.close());
  }
  return { server, owner, agent, room };
}

test("mention resolves to what the agent posted for it", async () => {
  const { server, owner, agent, room } = await scene(async (turn) => {
    await turn.event("thought", `About ${turn.text}`);
    return `${turn.text} with ${turn.attachments.map(({ name }) => name)}`;
  });
  await server.mention(owner, room, agent, "one");
  expect(
    await server.mention(owner, room, agent, "two", { files: [{ name: "é.txt", data: "x" }] }),
  ).toMatchObject({
    status: "processed",
    error: null,
    replies: [{ text: "@owner two with é.txt" }],
    events: [{ message_type: "thought", text: "About two" }],
  });
  expect(await server.transcript(owner, room)).toHaveLength(6);
});

test("a failure is reported with its error, and a manual clock skips the back-off", async () => {
  const clock = new ManualClock();
  const handler = ({ attempt }) => (attempt < 3 ? Promise.reject(new Error("Not yet")) : "At last");
  const { server, owner, agent, room } = await scene(handler, { clock });
  expect(await server.mention(owner, room, agent, "go")).toMatchObject({
    status: "failed",
    error: "Not yet",
  });
  const hasFailedTwice = ({ metadata }) => metadata.delivery_status?.[agent.id].attempts[1]?.error;
  await server.waitFor(owner, room, hasFailedTwice);
  await clock.advance(5000);
  expect((await server.waitFor(owner, room, (row) => row.sender_id === agent.id)).text).toBe(
    "@owner At last",
  );
});

test("a wait that runs out says what is missing, and a bad name says what is wrong", async () => {
  const { server, owner, agent, room } = await scene(undefined);
  const quickly = { timeoutMs: 50 };
  await expect(server.mention(owner, room, agent, "go", quickly)).rejects.toThrow(
    "@owner/echo has not received the mention",
  );
  await server.send(agent, room, "A note");
  await expect(server.waitFor(owner, room, () => false, quickly)).rejects.toThrow("Echo (text): A note");
  await expect(server.addAgent(owner, "E")).rejects.toThrow(
    'The name "E" is not valid: should be at least 3',
  );
});

test("a restart keeps the address and the data, servers share nothing, and close removes the store", async () => {
  const { server, owner, agent, room } = await scene(({ text }) => text);
  await server.restart();
  await server.addUser("later");
  expect((await owner.client.request("GET /me/chats")).data).toMatchObject([{ title: "Trial" }]);
  expect((await server.mention(owner, room, agent, "again")).replies).toMatchObject([
    { text: "@owner again" },
  ]);

  const other = await scene(undefined);
  expect(await other.server.transcript(other.owner, other.room)).toEqual([]);
  await other.server.close();
  expect(existsSync(other.server.dataDir)).toBe(false);
});
