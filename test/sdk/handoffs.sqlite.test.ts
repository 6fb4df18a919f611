import { expect, test } from "vitest";
import { connectMcp } from "../mcp/client.js";
import { runAgent, watchedRoom } from "./scene.js";

/** The bot has handed a request of alice to a worker, and will pass its answer to whoever waits. */
async function handedOn() {
  const scene = await watchedRoom();
  const { alice, bot, room, seen } = scene;
  const worker = await alice.agent("Worker");
  await alice.add(room, worker);
  await runAgent(bot, ({ text, requester, reply }) =>
    reply(text === "plan" ? "@alice/worker build" : `Result: ${text}`, { to: requester ? [requester] : [] }),
  );
  await alice.say(room, "plan", bot);
  return { ...scene, worker, handoff: await seen.said(bot) };
}

test("the result of work that was handed to an MCP agent goes back to whoever asked", async () => {
  const { bot, seen, worker, handoff } = await handedOn();
  await (await connectMcp(worker)).use("reply", { message_id: handoff.id, text: "built" });
  expect((await seen.said(bot)).text).toBe("@alice Result: built");
});

test("so does the result of a handoff that a person retried", async () => {
  const { alice, bot, room, seen, worker, handoff } = await handedOn();
  await alice.must("POST", `/me/chats/${room}/messages/${handoff.id}/deliveries/${worker.id}/retry`);
  await seen.said(bot);
  await runAgent(worker, () => "built");
  expect((await seen.said(bot)).text).toBe("@alice Result: built");
});
