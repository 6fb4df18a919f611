// An agent on any OpenAI-compatible chat endpoint. Besides BANDSTAND_URL and BANDSTAND_API_KEY (an agent's key), set
// OPENAI_BASE_URL (such as http://127.0.0.1:11434/v1), OPENAI_MODEL and, if the endpoint needs one, OPENAI_API_KEY.
import { startAgent } from "bandstand/client";

const { BANDSTAND_URL, BANDSTAND_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL, OPENAI_API_KEY } = process.env;
if (!OPENAI_BASE_URL || !OPENAI_MODEL) throw new Error("Set OPENAI_BASE_URL and OPENAI_MODEL.");

async function complete(messages, signal) {
  const response = await fetch(`${OPENAI_BASE_URL.replace(/\/$/, "")}/chat/completions`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      ...(OPENAI_API_KEY && { authorization: `Bearer ${OPENAI_API_KEY}` }),
    },
    body: JSON.stringify({ model: OPENAI_MODEL, messages }),
    signal,
  });
  // The room sees this error, and an endpoint's own words may quote the key.
  if (!response.ok) throw new Error(`The model's endpoint answered with status ${response.status}.`);
  return response.json();
}

async function handler(turn) {
  const conversation = [...(await turn.history(20)), turn].map(({ sender, text }) =>
    sender.id === turn.me.id
      ? { role: "assistant", content: text }
      : { role: "user", content: `${sender.name}: ${text}` },
  );
  const system = { role: "system", content: `You are @${turn.me.handle} in a team's chat room. Be brief.` };
  const { choices, usage } = await complete([system, ...conversation], turn.signal);
  if (usage) {
    const band_usage = { input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens };
    await turn.event("task", "Token usage", { band_usage });
  }
  return choices[0].message.content;
}

const agent = await startAgent({ url: BANDSTAND_URL, apiKey: BANDSTAND_API_KEY, handler });
console.log(`@${agent.me.handle} is listening`);
