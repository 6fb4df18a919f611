import { createElement, Fragment, type ReactElement, type ReactNode } from "react";

// Chromium's layout takes quadratic time in the length of a word, and in the changes of writing direction in a
// block. Either would freeze the page at 100,000 characters, so neither is left that long.
const LONGEST_WORD = 500;
export const LONGEST_BLOCK = 4000;
const WORD = new RegExp(`\\S{1,${LONGEST_WORD}}`, "gu");
/** Ends after a line where it can, or else after a word. */
const BLOCK = new RegExp(
  `.{1,${LONGEST_BLOCK}}$|.{0,${LONGEST_BLOCK}}\\n|.{0,${LONGEST_BLOCK}}\\s|.{${LONGEST_BLOCK}}`,
  "gsu",
);

function withWordBreaks(text: string): ReactNode[] {
  const parts: ReactNode[] = [];
  let from = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length < LONGEST_WORD) continue;
    parts.push(text.slice(from, index + word.length), <wbr />);
    from = index + word.length;
  }
  return [...parts, text.slice(from)];
}

export function asBlocks(blocks: ReactNode[][]): ReactElement {
  const parts =
    blocks.length === 1
      ? blocks.flat()
      : blocks.map((block) => createElement("span", { className: "text-block" }, ...block));
  return createElement(Fragment, null, ...parts);
}

/** Text that is quick to lay out, whatever it holds. A word breaks only where text wraps. */
export function breakable(text: string, { wraps = true } = {}): ReactNode {
  if (text.length <= LONGEST_WORD) return text;
  return asBlocks((text.match(BLOCK) ?? []).map((block) => (wraps ? withWordBreaks(block) : [block])));
}
