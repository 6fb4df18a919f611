import type { JsonObject } from "../../contract/fields.js";

// Keys of any other shape, such as ids, file names and header names, are data and stay as they are.
const SNAKE_CASE = /^[a-z][a-z\d]*(?:_[a-z][a-z\d]*)+$/;
const CAMEL_CASE = /^[a-z][a-zA-Z\d]*$/;

function renameKeys(value: unknown, rename: (key: string) => string): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => renameKeys(item, rename));
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => {
      const renamed = rename(key);
      // Where an object has both spellings, neither may overwrite the other.
      return [Object.hasOwn(value, renamed) ? key : renamed, renameKeys(child, rename)];
    }),
  );
}

/** Band's exports spell the keys of metadata in camel case, and its API in snake case. */
export function toCamelCase(metadata: JsonObject): JsonObject {
  return renameKeys(metadata, (key) =>
    SNAKE_CASE.test(key) ? key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()) : key,
  ) as JsonObject;
}

export function toSnakeCase(metadata: JsonObject): JsonObject {
  return renameKeys(metadata, (key) =>
    CAMEL_CASE.test(key) ? key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) : key,
  ) as JsonObject;
}
