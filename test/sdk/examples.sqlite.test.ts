import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startNode } from "../support/processes.js";
import { startMock } from "./proxy.js";
import { watchedRoom } from "./scene.js";

const startExample = (name, bot, env = {}) =>
  startNode([`examples/${name}`], {
    env: { BANDSTAND_URL: bot.server.url, BANDSTAND_API_KEY: bot.apiKey, ...env },
  });

test("the echo agent answers", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  await startExample("echo-agent.js", bot).printed(/@alice\/bot is listening/);
  await alice.say(room, "hello", bot);
  expect((await seen.said(bot)).text).toBe("@alice You said: hello");
});

test("the OpenAI-compatible agent sends the conversation, reports its tokens, and outlasts an error", async () => {
  const { alice, bot, room, seen } = await watchedRoom();
  const calls = [];
  const endpoint = await startMock(async (request, response) => {
    calls.push({ path: request.url, authorization: request.headers.authorization, ...(await json(request)) });
    const choices = [{ message: { role: "assistant", content: `Answer ${calls.length}` } }];
    response.writeHead(calls.length === 2 ? 500 : 200);
    response.end(JSON.stringify({ choices, usage: { prompt_tokens: 12, completion_tokens: 3 } }));
  });
  startExample("openai-agent.js", bot, {
    OPENAI_BASE_URL: `${endpoint.url}/v1/`,
    OPENAI_MODEL: "small",
    OPENAI_API_KEY: "k",
  });
  await alice.say(room, "First", bot);
  expect((await seen.said(bot)).text).toBe("@alice Answer 1");
  expect((await seen.event("task")).metadata.band_usage).toEqual({ input_tokens: 12, output_tokens: 3 });

  const { attempts } = await seen.reached(await alice.say(room, "Second", bot), bot, "processed");
  expect(attempts[0].error).toContain("status 500");
  expect(calls[2]).toEqual({
    path: "/v1/chat/completions",
    authorization: "Bearer k",
    model: "small",
    messages: [
      { role: "system", content: expect.stringContaining("@alice/bot") },
      { role: "user", content: "alice: First" },
      { role: "assistant", content: "@alice Answer 1" },
      { role: "user", content: "alice: Second" },
    ],
  });
});

test("the test kit's example passes under Node's own runner, and lets the process end", async () => {
  const run = startNode(["--test", "--test-reporter=tap", "examples/agent-test.js"]);
  expect(await run.exited, run.stdout).toBe(0);
  expect(run.stdout).toContain("# pass 1");
});
