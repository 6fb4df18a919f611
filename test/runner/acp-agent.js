// A real ACP agent, on the official library. A prompt's first word picks what it does.
import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import * as acp from "@agentclientprotocol/sdk";

const { STATE, TAKES_UP } = process.env;
const fileOf = (sessionId) => join(STATE, sessionId);
const wordsOf = (sessionId) => readFileSync(fileOf(sessionId), "utf8").trim().split("\n");
const cancels = new EventTarget();
const text = (words) => ({ type: "text", text: words });

const options = [
  { optionId: "always", name: "Always allow", kind: "allow_always" },
  { optionId: "once", name: "Allow", kind: "allow_once" },
  { optionId: "never", name: "Reject", kind: "reject_once" },
];

async function prompt({ params: { sessionId, prompt: blocks }, client }) {
  const update = (sessionUpdate, fields) =>
    client.notify("session/update", { sessionId, update: { sessionUpdate, ...fields } });
  const say = (words) => update("agent_message_chunk", { content: text(words) });
  const think = (words) => update("agent_thought_chunk", { content: text(words) });
  const word = blocks[0].text;
  const isRerun = wordsOf(sessionId).includes(word);
  appendFileSync(fileOf(sessionId), `${word}\n`);

  const acts = {
    async work() {
      await think("Let me ");
      await think("look.");
      await update("plan", { entries: [{ content: "Read it", priority: "high", status: "completed" }] });
      await say("Reading.");
      await update("tool_call", { toolCallId: "t1", title: "Read", status: "pending", rawInput: {} });
      await update("tool_call_update", { toolCallId: "t1", rawInput: { path: "a.txt" } });
      const content = [{ type: "content", content: text("\u0001".repeat(500_000)) }];
      await update("tool_call_update", { toolCallId: "t1", status: "failed", content });
      await say("All ");
      await say("done.");
    },
    async permit() {
      const toolCall = { toolCallId: "t2", title: "Run", rawInput: { command: "rm -r build ```" } };
      const { outcome } = await client.request("session/request_permission", {
        sessionId,
        toolCall,
        options,
      });
      writeFileSync(join(STATE, "outcome"), outcome.optionId ?? outcome.outcome);
      await say(outcome.optionId ?? outcome.outcome);
    },
    async wait() {
      const cancelled = once(cancels, sessionId);
      await update("tool_call", { toolCallId: "t3", title: "Wait", status: "in_progress" });
      await cancelled;
      appendFileSync(fileOf(sessionId), "(cancelled)\n");
      return "cancelled";
    },
    async deaf() {
      await update("tool_call", { toolCallId: "t4", title: "Hang", status: "in_progress" });
      await new Promise(() => {});
    },
    async crash() {
      if (isRerun) return void (await say("recovered"));
      console.error("out of memory");
      process.exit(7);
    },
    async files() {
      const [, link, image, setting] = blocks;
      const folder = /save it in (\S+)\. /.exec(setting.text)[1];
      writeFileSync(join(folder, "copy.txt"), readFileSync(fileURLToPath(link.uri)));
      await update("agent_message_chunk", { content: image });
    },
    async twice() {
      for (const [messageId, words] of [
        ["m1", "First"],
        ["m1", " part."],
        ["m2", "Second."],
      ])
        await update("agent_message_chunk", { messageId, content: text(words) });
    },
    async flood() {
      if (!isRerun) await say("x".repeat(acp.DEFAULT_MAX_MESSAGE_BYTES));
      await say("recovered");
    },
    refuse: () => "refusal",
    expire: () => Promise.reject(acp.RequestError.authRequired()),
    setting: () => say(blocks.at(-1).text.replaceAll("@", "")),
  };
  const recall = () => say(`So far: ${wordsOf(sessionId).join(" ")}`);
  return { stopReason: (await (acts[word] ?? recall)()) ?? "end_turn" };
}

acp
  .agent({ name: "scripted" })
  .onRequest("initialize", () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: {
      loadSession: TAKES_UP === "load",
      sessionCapabilities: TAKES_UP === "resume" ? { resume: {} } : {},
      promptCapabilities: { image: true },
    },
  }))
  .onRequest("session/new", () => {
    const sessionId = crypto.randomUUID();
    writeFileSync(fileOf(sessionId), "");
    return { sessionId };
  })
  .onRequest("session/load", async ({ params: { sessionId }, client }) => {
    const update = { sessionUpdate: "agent_message_chunk", content: text("A replayed answer") };
    await client.notify("session/update", { sessionId, update });
  })
  .onRequest("session/resume", () => ({}))
  .onRequest("session/prompt", prompt)
  .onNotification("session/cancel", ({ params }) => void cancels.dispatchEvent(new Event(params.sessionId)))
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
