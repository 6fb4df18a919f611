import type {
  ContentBlock,
  PlanEntry,
  SessionUpdate,
  ToolCallContent,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import type { OutgoingFile, Turn } from "../../client/index.js";
import { clip } from "../../contract/clip.js";
import { isVisible } from "../../contract/visible.js";
import type { Result } from "../driver.js";

/** Escaped for JSON, this many still fit in an event. */
const EVENT_CHARACTERS = 32_000;
const NAME_CHARACTERS = 200;

export type Call = ToolCallUpdate & { isPosted?: boolean };

function textOf(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return block.uri;
  if (block.type === "resource") return "text" in block.resource ? block.resource.text : block.resource.uri;
  return `[${block.type}]`;
}

export function describeContent(content: readonly ToolCallContent[] | null | undefined): string {
  const parts = (content ?? []).flatMap((part) => {
    if (part.type === "diff") return `${part.path}\n${part.newText}`;
    return part.type === "content" ? textOf(part.content) : [];
  });
  return parts.join("\n");
}

export const hasInput = ({ rawInput }: Call): boolean =>
  rawInput != null && JSON.stringify(rawInput) !== "{}";

const nameOf = (call: Call): string => clip(call.name ?? call.title ?? call.kind ?? "tool", NAME_CHARACTERS);

const checklist = (entries: readonly PlanEntry[]): string =>
  entries.map(({ status, content }) => `- [${status === "completed" ? "x" : " "}] ${content}`).join("\n");

/** Posts what an ACP agent does in one turn as events, and gathers what it says for the reply. */
export class Transcript {
  readonly #calls = new Map<string, Call>();
  readonly #files: OutgoingFile[] = [];
  #text = "";
  #thought = "";
  #messageId: string | undefined;
  /** What is said next starts a paragraph. */
  #hasPaused = false;

  constructor(readonly turn: Turn) {}

  add(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "agent_thought_chunk":
        this.turn.setActivity({ kind: "reasoning" });
        this.#think(textOf(update.content));
        break;
      case "agent_message_chunk":
        this.#postThought();
        this.#hasPaused ||= (update.messageId ?? this.#messageId) !== this.#messageId;
        this.#messageId = update.messageId ?? this.#messageId;
        this.#say(update.content);
        break;
      case "tool_call":
      case "tool_call_update":
        this.track(update);
        break;
      case "plan":
        this.#postThought();
        this.#post("task", clip(checklist(update.entries), EVENT_CHARACTERS));
        break;
    }
  }

  /** Returns all that is known of the call. An update holds only what changed. */
  track(update: ToolCallUpdate): Call {
    this.#postThought();
    const known = this.#calls.get(update.toolCallId);
    this.#hasPaused ||= !known;
    const changes = Object.entries(update).filter(([, value]) => value != null);
    const call = { ...known, ...Object.fromEntries(changes) } as Call;
    const wasOver = known?.status === "completed" || known?.status === "failed";
    if (wasOver) return call;
    this.#calls.set(call.toolCallId, call);
    // Some agents announce a call before they have written its input.
    if (hasInput(call) || (call.status ?? "pending") !== "pending") this.#postCall(call);
    if (call.status === "completed" || call.status === "failed") this.#postResult(call);
    return call;
  }

  finish(): Result {
    this.#postThought();
    for (const call of this.#calls.values()) this.#postCall(call);
    return { text: this.#text, files: this.#files };
  }

  #think(text: string): void {
    if (this.#thought.length + text.length > EVENT_CHARACTERS) this.#postThought();
    this.#thought += text;
  }

  #say(block: ContentBlock): void {
    if (block.type === "image" || block.type === "audio") {
      const name = `${block.type}-${this.#files.length + 1}.${/\/(\w+)/.exec(block.mimeType)?.[1] ?? "bin"}`;
      this.#files.push({ name, data: Buffer.from(block.data, "base64") });
      return;
    }
    this.#text += (this.#hasPaused && this.#text ? "\n\n" : "") + textOf(block);
    this.#hasPaused = false;
  }

  #postThought(): void {
    if (this.#thought) this.#post("thought", clip(this.#thought, EVENT_CHARACTERS));
    this.#thought = "";
  }

  #postCall(call: Call): void {
    if (call.isPosted) return;
    call.isPosted = true;
    const input = JSON.stringify(call.rawInput ?? {});
    const args =
      input.length > EVENT_CHARACTERS ? { start: clip(input, EVENT_CHARACTERS) } : (call.rawInput ?? {});
    this.turn.setActivity({ kind: "tool_call", name: nameOf(call) });
    this.#post("tool_call", JSON.stringify({ name: nameOf(call), args, tool_call_id: call.toolCallId }));
  }

  #postResult(call: Call): void {
    const { toolCallId, status, content, rawOutput = "" } = call;
    const whole =
      describeContent(content) || (typeof rawOutput === "string" ? rawOutput : JSON.stringify(rawOutput));
    const output = clip(whole, EVENT_CHARACTERS);
    const result = { name: nameOf(call), output, is_error: status === "failed", tool_call_id: toolCallId };
    this.#post("tool_result", JSON.stringify(result));
    this.turn.setActivity(undefined);
    this.#calls.set(toolCallId, { toolCallId, status, isPosted: true });
  }

  #post(type: Parameters<Turn["event"]>[0], content: string): void {
    // A refused event is not worth doing the work again for.
    if (isVisible(content)) this.turn.event(type, content).catch(() => {});
  }
}
