export { clip } from "../contract/clip.js";

/** Handles are accepted in any letter case, with or without the `@`. */
export function normalizeHandle(handle: string): string {
  return handle.trim().replace(/^@/, "").toLowerCase();
}

const ESCAPES = /\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\u0000|\\ud[89a-f][0-9a-f]{2})/gi;

/** Replaces each NUL and lone surrogate in JSON text with U+FFFD, because PostgreSQL can store neither. */
export function storableJson(json: string): string {
  return json.includes("\\u") ? json.replace(ESCAPES, (kept, bad) => (bad ? "\uFFFD" : kept)) : json;
}

/** The same for text that is already parsed. */
export function storableText(text: string): string {
  return text.replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
}
