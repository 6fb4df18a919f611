import { expect, test } from "vitest";
import { startNode } from "../support/processes.js";
import { mcpScene } from "./client.js";

test("examples/mcp-agent.js files a mention as a task, and says so", async () => {
  const { workspace, bot, person } = await mcpScene();
  startNode(["examples/mcp-agent.js"], {
    env: { BANDSTAND_URL: workspace.url, BANDSTAND_API_KEY: bot.apiKey },
  });
  const { id } = await person.use("send", { room: "Launch", text: "Write the release notes" });
  const { recipients } = await person.use("wait_for_reply", { message_id: id });
  expect(recipients[0].replies).toMatchObject([{ text: "@alice Filed as task #1." }]);
  const { tasks } = await person.use("tasks", { action: "list", room: "Launch" });
  expect(tasks).toMatchObject([{ subject: "Write the release notes" }]);
});
