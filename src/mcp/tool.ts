import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { IdInput } from "../contract/fields.js";
import { limits } from "../contract/limits.js";
import type { App } from "../core/app.js";
import { ApiError } from "../core/errors.js";
import type { Caller } from "../core/identity/caller.js";

/** One request's caller. */
export interface Context {
  app: App;
  caller: Caller;
  /** Aborts when the client has gone, or the server is stopping. */
  signal: AbortSignal;
}

/** A result that is not JSON, such as an image. */
export class Content {
  constructor(readonly blocks: CallToolResult["content"]) {}
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  /** Clients ask their user before a call according to this. */
  effect: "reads" | "adds" | "may_remove";
  input: Input;
  run(context: Context, input: z.output<Input>): Promise<object>;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}

/** For an argument that only some of a tool's actions take. */
export function needed<Input extends { action: string }, Name extends keyof Input & string>(
  input: Input,
  name: Name,
): NonNullable<Input[Name]> {
  const value = input[name];
  if (value != null) return value;
  throw new ApiError(422, "validation_error", `The action "${input.action}" needs the argument "${name}".`);
}

export function neededAny<Input extends { action: string }>(
  input: Input,
  names: readonly (keyof Input & string)[],
): void {
  if (names.some((name) => input[name] != null)) return;
  throw new ApiError(
    422,
    "validation_error",
    `The action "${input.action}" needs one of: ${names.join(", ")}.`,
  );
}

export const RoomName = z.string().trim().min(1).describe("The room's id or title.");
export const ActorName = z.string().trim().min(1).describe("A handle such as @owner/helper, or a name.");
export const FileIds = z
  .array(IdInput)
  .max(limits.attachments_per_message)
  .optional()
  .describe("Uploads of the files tool, to attach.");
export const Cursor = z.string().optional().describe("The next_cursor of the previous result.");
export const Offset = z
  .number()
  .int()
  .min(0)
  .max(limits.file_bytes)
  .default(0)
  .describe("The next_offset of the previous result.");
export const Page = z
  .number()
  .int()
  .min(1)
  .max(1_000_000)
  .optional()
  .describe("The next_page of the previous result.");
export const WaitSeconds = z
  .number()
  .min(0)
  .max(limits.long_poll_seconds)
  .default(45)
  .describe("How long to wait. Many clients give up on a call after 60.");
