import { z } from "zod";
import { limits } from "./limits.js";
import { isVisible } from "./visible.js";

export type JsonObject = Record<string, unknown>;

/** An id in a reply. */
export const Id = z.guid();
/** An id in a request, where letter case does not matter. */
export const IdInput = z.guid("is not a UUID").toLowerCase();
export const Timestamp = z.iso.datetime();
/** A time in a request. One without a zone is UTC. */
export const TimeInput = z.iso.datetime({ offset: true, local: true });
export const Count = z.number().int();
export const ActorType = z.enum(["User", "Agent"]);
export type ActorType = z.infer<typeof ActorType>;
/** Enough to show who someone is. */
export const actorNames = { id: Id, type: ActorType, name: z.string(), handle: z.string().nullable() };
export const Deleted = z.object({ id: Id });
export const Metadata = z.record(z.string(), z.unknown());

export const BooleanParam = z.stringbool();

export function fitsCharacters(value: string, max: number): boolean {
  return value.length <= max || (value.length <= 2 * max && [...value].length <= max);
}

export function boundedText(max: number, text = z.string()): z.ZodString {
  return text
    .refine((value) => fitsCharacters(value, max), `is longer than the limit of ${max} characters`)
    .meta({ maxLength: max });
}

/** A single trimmed line. NUL arrives here as U+FFFD, which the edge puts in its place. */
export function line(min: number, max: number): z.ZodString {
  const trimmed = z
    .string()
    .trim()
    .min(min, min === 1 ? "can't be blank" : `should be at least ${min} characters`);
  return boundedText(max, trimmed).refine(
    (value) => !/[\r\n\uFFFD]/.test(value),
    "must be one line, without NUL",
  );
}

export function visible(schema: z.ZodString): z.ZodString {
  return schema.refine(isVisible, "can't be blank");
}

export function fitsBytes(value: string, max: number): boolean {
  return value.length * 3 <= max || (value.length <= max && new TextEncoder().encode(value).length <= max);
}

/** Completes a sentence that starts with a field's name. */
export const tooLarge = (bytes: number): string => `is larger than the limit of ${bytes} bytes`;

export function boundedBytes(max: number): z.ZodString {
  return z.string().refine((value) => fitsBytes(value, max), tooLarge(max));
}

function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((child) => nestsWithin(child, depth - 1));
}

/** Free-form metadata, passed through untouched: adapters keep their resume state in it. */
export const MetadataInput = z
  .custom<JsonObject>(
    (value) => typeof value === "object" && value !== null && !Array.isArray(value),
    "must be an object",
  )
  .refine((value) => nestsWithin(value, limits.metadata_depth), {
    error: `is nested deeper than the limit of ${limits.metadata_depth} levels`,
    abort: true,
  })
  .refine((value) => fitsBytes(JSON.stringify(value), limits.metadata_bytes), tooLarge(limits.metadata_bytes))
  .meta({ type: "object" });
