import type { PermissionOption, RequestPermissionOutcome } from "@agentclientprotocol/sdk";
import type { Turn } from "../../client/index.js";
import { fenced } from "../../contract/fenced.js";
import { type Call, describeContent, hasInput } from "./transcript.js";

/** With its frame, this many fit in an event. */
const SHOWN_CHARACTERS = 60_000;

/** The options by the answer that picks each. */
function byAnswer(options: readonly PermissionOption[]): Map<string, PermissionOption> {
  const answers = new Map<string, PermissionOption>();
  for (const option of options) {
    const word = { allow_once: "yes", reject_once: "no" }[option.kind as string];
    const name = option.name.trim();
    // A lasting choice that is labelled "Yes" must not be picked by the word for a single one.
    const isFree = !/^(yes|no)$/i.test(name) && !answers.has(name);
    answers.set(word && !answers.has(word) ? word : isFree ? name : `${name} ${answers.size + 1}`, option);
  }
  return answers;
}

/** Fenced so that nothing in it can pass for the runner's own words. */
function describe(call: Call): string {
  const detail = hasInput(call) ? JSON.stringify(call.rawInput, null, 2) : describeContent(call.content);
  const whole = `${call.title ?? call.name ?? "An unnamed tool"}\n${detail}`.trimEnd();
  const shown = whole.slice(0, SHOWN_CHARACTERS);
  const rest = whole.length - shown.length;
  return `${fenced(shown)}${rest > 0 ? `\n\n${rest} more characters are not shown.` : ""}`;
}

/** Asks the agent's owner. Any answer but a listed one is a refusal. */
export async function askOwner(
  turn: Turn,
  call: Call,
  options: readonly PermissionOption[],
  signal: AbortSignal,
): Promise<RequestPermissionOutcome> {
  const answers = byAnswer(options);
  const outcomeOf = (choice: string | undefined): RequestPermissionOutcome => {
    const option = answers.get(choice ?? "no");
    return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
  };
  const people = (await turn.participants()).filter(({ type }) => type === "User");
  // An owner's inbox shows a room that they are not in only if no other person is.
  if (people.length > 0 && !people.some(({ id }) => id === turn.me.owner_uuid)) {
    await turn.event(
      "error",
      `This needs my owner's permission, and they are not in the room:\n\n${describe(call)}`,
    );
    return outcomeOf("no");
  }
  const list = [...answers].map(([answer, { name }]) => `- ${answer}${answer === name ? "" : `: ${name}`}`);
  const question = `May I do this?\n\n${describe(call)}\n\nOnly my owner can answer, with one of:\n\n${list.join("\n")}`;
  turn.setActivity({ kind: "permission" });
  const { choice } = await turn.ask(question, {
    from: turn.me.owner_uuid,
    choices: [...answers.keys()],
    // With the attempt in it, a rerun asks afresh and cannot use one permission twice.
    metadata: { tool_call_id: call.toolCallId, attempt: turn.attempt },
    signal,
  });
  turn.setActivity(undefined);
  return outcomeOf(choice);
}
