import type { StallCause } from "../../contract/inbox.js";
import type { Budget } from "./budget.js";

const names = new Intl.ListFormat("en", { type: "conjunction" });

export function loopSentence(agents: readonly { name: string }[]): string {
  const who = names.format(agents.map(({ name }) => name));
  return `${who} keep repeating themselves with no work in between, so their wake-ups of each other are held.`;
}

export function budgetSentence({ unit, limit }: Budget): string {
  const amount = `${limit.toLocaleString("en")} ${unit === "tokens" ? "token" : "agent message"}`;
  return `The room's budget of ${amount}${limit === 1 ? "" : "s"} is spent, so wake-ups are held.`;
}

export const stallSentences: Record<StallCause, (agent: string, sender: string) => string> = {
  offline: (agent, sender) => `${agent} is offline, and a message from ${sender} is waiting.`,
  not_listening: (agent, sender) =>
    `${agent} is connected but not listening to this room, and a message from ${sender} is waiting.`,
  silent: (agent, sender) => `${agent} got a message from ${sender} and has gone silent before finishing it.`,
  quiet: (agent, sender) => `The room has gone quiet since ${sender} handed off to ${agent}.`,
};
