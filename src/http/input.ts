import type { z } from "zod";
import { ApiError, badRequest, type ErrorDetails } from "../core/errors.js";
import { clip, storableJson } from "../core/text.js";

const utf8 = new TextDecoder();

/** Band's clients label empty bodies as JSON, and `curl -d` labels JSON as a form, so labels are ignored. */
export function parseJson(bytes: Buffer): unknown {
  if (bytes.length === 0) return undefined;
  try {
    return JSON.parse(storableJson(utf8.decode(bytes)));
  } catch (error) {
    throw badRequest(`The body is not valid JSON: ${(error as Error).message}`);
  }
}

const withoutNul = (text: string): string => text.replaceAll("\0", "\uFFFD");

export function cleanParams(params: Record<string, string>): Record<string, string> {
  const clean: Record<string, string> = {};
  for (const name in params) clean[name] = withoutNul(params[name] as string).toLowerCase();
  return clean;
}

/** Generated clients send an unset parameter as an empty one. */
export function cleanQuery(query: Record<string, string | string[]>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(query)
      .filter(([, value]) => value !== "")
      .map(([name, value]) => [name, Array.isArray(value) ? value.map(withoutNul) : withoutNul(value)]),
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

export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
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
