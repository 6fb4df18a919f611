import { createElement, Fragment, type ReactNode } from "react";

const LONGEST_WORD = 500;
const WORD = new RegExp(`\\S{1,${LONGEST_WORD}}`, "gu");

/** Chromium wraps one long word in quadratic time, so a word of 100,000 letters would freeze the page. */
export function breakable(text: string): ReactNode {
  if (text.length <= LONGEST_WORD) return text;
  const parts: ReactNode[] = [];
  let from = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length < LONGEST_WORD) continue;
    parts.push(text.slice(from, index + word.length), <wbr />);
    from = index + word.length;
  }
  return createElement(Fragment, null, ...parts, text.slice(from));
}
