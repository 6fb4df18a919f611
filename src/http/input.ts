import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { limits } from "../contract/limits.js";
import { ApiError, badRequest, type ErrorDetails } from "../core/errors.js";
import { clip, storableJson, storableText } from "../core/text.js";

const utf8 = new TextDecoder();

/** Where the string that opens at `start` closes. */
function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end >= 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return json.length;
}

const badShape = (problem: string): ApiError =>
  new ApiError(422, "validation_error", `The body ${problem}`, { "/": [problem] });

/** `JSON.parse` builds whatever it is given, also what overflows the stack of all that walks it later. */
function requireModestShape(json: string): void {
  let depth = 0;
  let parts = 0;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = endOfString(json, at);
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{" || character === ",") {
      if (character !== "," && ++depth > limits.request_body_depth)
        throw badShape(`is nested deeper than the limit of ${limits.request_body_depth} levels`);
      if (++parts > limits.request_body_parts)
        throw badShape(`has more than the limit of ${limits.request_body_parts} objects, arrays and commas`);
    }
  }
}

/** V8 quotes the text around a fault, which may be a password. */
const QUOTED_SOURCE = /, (\.\.\.)?".*is not valid JSON$/s;

export function parseJson(bytes: Buffer): unknown {
  if (bytes.length === 0) return undefined;
  const json = storableJson(utf8.decode(bytes));
  requireModestShape(json);
  try {
    return JSON.parse(json);
  } catch (error) {
    throw badRequest(`The body is not valid JSON: ${(error as Error).message.replace(QUOTED_SOURCE, "")}`);
  }
}

/** Band's clients label empty bodies as JSON, and `curl -d` labels JSON as a form, so labels are ignored. */
export function parseBodiesAsJson(scope: FastifyInstance): void {
  // Fastify remembers its choice of parser only for a type that is named.
  for (const type of ["application/json", "*"]) {
    scope.addContentTypeParser(type, { parseAs: "buffer" }, async (_: unknown, bytes: Buffer) =>
      parseJson(bytes),
    );
  }
}

export function cleanParams(params: Record<string, string>): Record<string, string> {
  const clean: Record<string, string> = {};
  for (const name in params) clean[name] = storableText(params[name] as string).toLowerCase();
  return clean;
}

/** Generated clients send an unset parameter as an empty one. */
export function cleanQuery(query: Record<string, string | string[]>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(query)
      .filter(([, value]) => value !== "")
      .map(([name, value]) => [name, Array.isArray(value) ? value.map(storableText) : storableText(value)]),
  );
}

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      return `must be ${/^[aeiou]/.test(issue.expected) ? "an" : "a"} ${issue.expected.replace(/^int$/, "integer")}`;
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "unrecognized_keys":
      return `has unknown fields: ${clip(issue.keys.join(", "), 200)}`;
    default:
      return undefined;
  }
}

const PROBLEMS_REPORTED = 20;

/** Band wraps a body in one key, as in `{"message": {...}}`, and leaves that key out of its pointers. */
function wrapperOf(schema: z.ZodType): string | undefined {
  const keys = Object.keys((schema as z.ZodObject).shape ?? {});
  return keys.length === 1 ? keys[0] : undefined;
}

/** Compiles its schema at the first request, which keeps the start quick. */
export function validatorOf(schema: z.ZodType): (input: unknown) => unknown {
  let compiled: z.ZodType | undefined;
  return (input) => {
    compiled ??= z.compile(schema);
    return validate(compiled, input);
  };
}

function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: describe });
  if (result.success) return result.data;
  const wrapper = wrapperOf(schema);
  const details: ErrorDetails = {};
  const sentences = result.error.issues.slice(0, PROBLEMS_REPORTED).map(({ path, message }) => {
    const isWrapped = path.length > 1 && path[0] === wrapper && typeof path[1] === "string";
    const field = clip((isWrapped ? path.slice(1) : path).join("/"), 200);
    details[`/${field}`] = [...(details[`/${field}`] ?? []), message];
    return `${field || "The body"} ${message}`;
  });
  throw new ApiError(422, "validation_error", sentences.join("; "), details);
}
