import { createElement, type ReactElement } from "react";
import { withoutAccents } from "../ui/matching";

const BEFORE = 60;
const LENGTH = 280;

function patternOf(query: string): RegExp | undefined {
  const words = withoutAccents(query.normalize()).match(/[\p{L}\p{N}\p{M}]+|\p{Extended_Pictographic}/gu);
  // A search finds whole words, but for scripts that have no spaces.
  const whole = (word: string): string => (/^\w+$/.test(word) ? `(?<![a-z0-9])${word}(?![a-z0-9])` : word);
  return words ? new RegExp(words.map(whole).join("|"), "giu") : undefined;
}

/** The part of a text around its first match, with the query's words marked. */
export function Excerpt({ text, query }: { text: string; query: string }): ReactElement {
  const pattern = patternOf(query);
  const first = pattern ? withoutAccents(text).search(pattern) : 0;
  const start = text.length > LENGTH ? Math.max(0, first - BEFORE) : 0;
  const shown =
    `${start > 0 ? "…" : ""}${text.slice(start, start + LENGTH)}${text.length > start + LENGTH ? "…" : ""}`.replace(
      /\p{Surrogate}/gu,
      "",
    );
  const parts = [];
  let end = 0;
  for (const { index, 0: word } of pattern ? withoutAccents(shown).matchAll(pattern) : []) {
    parts.push(shown.slice(end, index), <mark>{shown.slice(index, index + word.length)}</mark>);
    end = index + word.length;
  }
  return createElement("span", { className: "excerpt" }, ...parts, shown.slice(end));
}
