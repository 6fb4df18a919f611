import type { HistoryRow } from "bandstand/client";
import { formatCount, sentenceCase } from "../../ui/format";

/** One thing that an agent did between messages. A tool call and its result are one step. */
export interface Step {
  row: HistoryRow;
  result?: HistoryRow | undefined;
}

type Json = Record<string, unknown>;

const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const asText = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

const bodies = new WeakMap<HistoryRow, Json | undefined>();

function parseObject(text: string): Json | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Most adapters put JSON in an event's content, and some put prose. */
function bodyOf(row: HistoryRow): Json | undefined {
  if (!bodies.has(row)) bodies.set(row, parseObject(row.content));
  return bodies.get(row);
}

/** Ids are unique only for one agent, and not always even then: a result takes the latest call. */
export function callKey(row: HistoryRow): string | undefined {
  const id = bodyOf(row)?.tool_call_id ?? row.metadata.tool_call_id;
  return typeof id === "string" || typeof id === "number" ? `${row.sender_id} ${id}` : undefined;
}

export const isToolStep = ({ row }: Step): boolean => row.message_type.startsWith("tool_");

export function resultOf({ row, result }: Step): HistoryRow | undefined {
  return row.message_type === "tool_result" ? row : result;
}

export function hasFailed(step: Step): boolean {
  const result = resultOf(step);
  return result !== undefined && bodyOf(result)?.is_error === true;
}

function tokensOf({ metadata }: HistoryRow): string | undefined {
  if (!isObject(metadata.band_usage)) return undefined;
  const { input_tokens, output_tokens } = metadata.band_usage;
  return `${formatCount(Number(input_tokens) || 0)} tokens in, ${formatCount(Number(output_tokens) || 0)} out`;
}

const PREVIEW_CHARACTERS = 200;

/** A step in one line: its name, and a hint of what it was about. */
export function describeStep(step: Step): { name: string; hint: string } {
  const { row } = step;
  const body = bodyOf(row);
  const oneLine = (text = ""): string => text.slice(0, PREVIEW_CHARACTERS).replace(/\s+/g, " ");
  if (row.message_type === "thought") return { name: "Thought", hint: oneLine(row.content) };
  if (!isToolStep(step)) {
    const tokens = tokensOf(row);
    if (tokens) return { name: "Usage", hint: tokens };
    const event = asText(body?.event);
    return event
      ? { name: sentenceCase(oneLine(event)), hint: oneLine(asText(body?.outcome)) }
      : { name: "Task", hint: oneLine(row.content) };
  }
  const values = isObject(body?.args) ? Object.values(body.args) : [body?.args, body?.output];
  return {
    name: oneLine(asText(body?.name) ?? "Tool"),
    hint: oneLine(body ? (values.find(asText) as string | undefined) : row.content),
  };
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours in tool output
const ANSI_COLOUR = /\u001b\[[\d;]*[A-Za-z]/g;

/** One field of an event's JSON for reading, or else all its content. */
export function fieldOf(row: HistoryRow, field?: string): { code: string; language?: string } {
  const body = bodyOf(row);
  const value = (field ? body?.[field] : undefined) ?? body ?? row.content;
  if (typeof value === "string")
    return {
      code:
        value
          .replace(ANSI_COLOUR, "")
          .replace(/^[\r\n]+/, "")
          .trimEnd() || "(empty)",
    };
  try {
    return { code: JSON.stringify(value, null, 2), language: "json" };
  } catch {
    // Nested too deeply to print.
    return { code: row.content };
  }
}
