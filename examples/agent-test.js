// Tests an agent offline, against a real server:
//   node --test examples/agent-test.js
import assert from "node:assert/strict";
import { test } from "node:test";
import { startAgent } from "bandstand/client";
import { startTestServer } from "bandstand/testing";

async function deployer(turn) {
  const { choice } = await turn.ask(`Deploy ${turn.text}?`, { choices: ["yes", "no"] });
  return choice === "yes" ? `Deployed ${turn.text}.` : "Left as it is.";
}

test("the deployer asks before it acts", async (t) => {
  const server = await startTestServer();
  t.after(() => server.close());
  const owner = await server.addUser("owner");
  const agent = await server.addAgent(owner, "Deployer");
  const room = await server.addRoom(owner, [agent]);
  const running = await startAgent({ url: server.url, apiKey: agent.apiKey, handler: deployer });
  t.after(() => running.close());

  const outcome = server.mention(owner, room, agent, "v2");
  const question = await server.waitFor(owner, room, (row) => row.message_type === "attention");
  assert.equal(question.text, "Deploy v2?");
  await server.send(owner, room, "Yes", { to: [agent], resolves: question.id });

  const { status, replies } = await outcome;
  assert.equal(status, "processed");
  assert.equal(replies[0].text, "@owner Deployed v2.");
});
