import fc from "fast-check";
import { z } from "zod";

const AWKWARD_WORDS = [
  ["", " ", "\0", "a\0b", "\ud800", "\udc00\ud800", "\uFEFF", "\u202e", "\r\n", "İ", "ß", "😀", "日本語"],
  ["%", "_", "\\", "'", '"', "*", "(", "a:b", "a & !b", "NEAR(", "$1", "$&", "{}", "@", "@[[", "../.."],
  ["__proto__", "constructor", "toString", "null", "undefined", "NaN", "true", "-1", "1e400", "0x10"],
  ["#1", "99999999999999999999", "2147483648", "owner", "@owner/owneragent", "a@example.com"],
].flat();

const TIMES = [
  ["0000-01-01T00:00:00Z", "0001-01-01T00:00:00.000001+23:59", "1969-12-31T23:59:59.999999Z"],
  ["2025-02-28T12:00:00.123456789012Z", "2025-03-01T09:00", "2025-03-01T09:00:00-00:00"],
  ["9999-12-31T23:59:59.999999-23:59"],
].flat();

const NUMBERS = [0, -0, 1, -1, 0.5, 2 ** 31, 2 ** 53 - 1, 2 ** 53, 2 ** 63, 1e21, 1e308, -1e308, 5e-324];

export const awkwardText = fc.oneof(
  fc.constantFrom(...AWKWARD_WORDS),
  fc.array(fc.constantFrom(...AWKWARD_WORDS), { maxLength: 6 }).map((words) => words.join("")),
  fc.string({ unit: "binary", maxLength: 30 }),
  fc.string({ minLength: 10, maxLength: 30 }),
);

/** Too deep for `JSON.stringify`, so `encode` puts it in afterwards. */
const DEEP = "<deep>";
export const encode = (value) =>
  JSON.stringify(value)?.replaceAll(`"${DEEP}"`, "[".repeat(20_000) + "]".repeat(20_000));

export const anyValue = fc.oneof(
  awkwardText,
  fc.constantFrom(...NUMBERS, ...TIMES),
  fc.constantFrom(null, true, [], {}, [null], DEEP, { toString: 1 }, JSON.parse('{"__proto__":{"id":1}}')),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Text that does not compress, since PostgreSQL refuses an index entry by its compressed size. */
const longText = (length) =>
  fc.nat().map((start) => {
    const point = (index) => 0x20000 + ((start + index * index * 7919) % 40_000);
    return Array.from({ length }, (_, index) => String.fromCodePoint(point(index))).join("");
  });

function textOf({ format, pattern, maxLength = 1000 }, known) {
  if (format === "uuid") return fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...known.ids) }, fc.uuid());
  // A time that may lack its zone has a pattern, and no format.
  const fitting = pattern
    ? [...TIMES, ...AWKWARD_WORDS].filter((text) => new RegExp(pattern).test(text))
    : [];
  if (fitting.length > 0) return fc.constantFrom(...fitting);
  const names = fc.constantFrom(...known.ids, ...known.handles);
  return fc.oneof({ weight: 5, arbitrary: awkwardText }, names, longText(Math.min(maxLength, 1000)));
}

function numberOf({ minimum = -1e308, maximum = 1e308 }) {
  return fc.constantFrom(minimum, maximum, ...[2, 3, ...NUMBERS].filter((n) => n >= minimum && n <= maximum));
}

/** The keys to which the server gives a meaning in free-form metadata. */
function metadataOf(known) {
  const keys = ["kind", "blocking", "task_id", "resolves", "mentions", "delivery_status", "attachments"];
  const usage = fc.record({ input_tokens: anyValue, output_tokens: fc.constantFrom(...NUMBERS) });
  const value = fc.oneof(anyValue, fc.constantFrom("question", ...known.ids), usage);
  return fc.dictionary(fc.oneof(fc.constantFrom("band_usage", ...keys), awkwardText), value, { maxKeys: 3 });
}

function fromJsonSchema(schema, known) {
  const nested = (part) => fromJsonSchema(part, known);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map(nested));
  if (Array.isArray(schema.type)) return fc.oneof(...schema.type.map((type) => nested({ ...schema, type })));
  if (schema.enum || "const" in schema) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([name, part]) => [name, nested(part)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
  }
  const byType = {
    string: () => textOf(schema, known),
    integer: () => numberOf(schema),
    number: () => numberOf(schema),
    boolean: () => fc.boolean(),
    null: () => fc.constant(null),
    array: () => fc.array(nested(schema.items), { maxLength: 3 }),
    object: () => metadataOf(known),
  };
  return byType[schema.type]?.() ?? anyValue;
}

/** Values that a zod schema mostly accepts. `known` has the `ids` and `handles` of things that exist. */
export function shapedLike(schema, known) {
  return fromJsonSchema(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), known);
}

function placesIn(value, path = []) {
  const children = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return [path, ...children.flatMap(([key, child]) => placesIn(child, [...path, key]))];
}

function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  const child = replaced(value[key], rest, replacement);
  return Array.isArray(value) ? value.with(Number(key), child) : { ...value, [key]: child };
}

/** The same values, each with one part removed or swapped for anything. */
export function mangled(values) {
  return fc.tuple(values, fc.nat(), fc.option(anyValue, { nil: undefined })).map(([value, choice, other]) => {
    const places = placesIn(value);
    return replaced(value, places[choice % places.length], other);
  });
}

/** A value that works, with one field from a generated one. Few values that are generated whole pass every rule. */
export function blended(working, values) {
  function blend(base, other, choice) {
    const keys = Object.keys(other ?? {});
    if (base?.constructor !== Object || keys.length === 0) return other;
    const key = keys[choice % keys.length];
    return { ...base, [key]: blend(base[key], other[key], choice) };
  }
  return fc.tuple(values, fc.nat()).map(([other, choice]) => blend(working, other, choice));
}

/** The same texts as bytes, with a few of them overwritten, inserted or cut out. */
export function damaged(texts) {
  const edit = fc.tuple(fc.nat(), fc.nat(3), fc.uint8Array({ maxLength: 2 }));
  return fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([text = "", edits]) =>
    edits.reduce((bytes, [choice, removed, added]) => {
      const at = choice % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
    }, Buffer.from(text)),
  );
}
