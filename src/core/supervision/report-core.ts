import { classAt, DIGIT, hashSpan, isFriendly, LETTER, roleOf, SYLLABLE, SYMBOL } from "./lexicon.js";

const CLAUSE_ENDS = new Set(",;:!?—。，！？");

/** A dot that follows no word may be a cell of a board. */
function endsClause(text: string, index: number): boolean {
  if (text[index] !== ".") return CLAUSE_ENDS.has(text.charAt(index));
  const before = classAt(text, index - 1);
  return before === LETTER || before === DIGIT;
}

/** Walks in from one end of a text, past whole clauses of small talk. Returns the index that it gets to. */
function pastSmallTalk(text: string, edge: number, step: 1 | -1): number {
  let reached = edge;
  for (let index = edge; index >= 0 && index < text.length; index += step) {
    if (text[index] === " ") continue;
    const type = classAt(text, index);
    if (type === DIGIT || type === SYLLABLE) break;
    if (type === LETTER) {
      const start = index;
      while (classAt(text, index + step) === LETTER) index += step;
      if (!roleOf(hashSpan(text, Math.min(start, index), Math.max(start, index) + 1))) break;
    } else if (type === SYMBOL) {
      const pair = text.codePointAt(index - 1) ?? 0;
      if (!isFriendly(pair > 0xffff ? pair : (text.codePointAt(index) as number))) break;
      reached = index + step;
    } else if (endsClause(text, index)) reached = index + step;
  }
  return reached;
}

/** A model that repeats a report varies the greeting before it and the sign-off after it. */
export function coreOf(text: string): string {
  return text.slice(pastSmallTalk(text, 0, 1), pastSmallTalk(text, text.length - 1, -1) + 1).trim();
}
