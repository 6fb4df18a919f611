import { clip } from "../text.js";

// The command line uses this file too, so it must import nothing that is slow to load.

/** At most `max` characters of a text: from shortly before a word of the query, or else from the start. */
export function excerpt(text: string, query: string, max: number): string {
  const words = query.match(/[\p{L}\p{N}]+/gu)?.sort((a, b) => b.length - a.length);
  const at = words && text.length > max ? text.search(new RegExp(words[0] as string, "iu")) : 0;
  if (at < max / 2) return clip(text, max);
  const rest = text.slice(at - Math.floor(max / 4)).replace(/^[\udc00-\udfff]/u, "");
  return clip(`…${rest}`, max);
}
