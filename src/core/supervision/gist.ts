import { crc32 } from "node:zlib";
import {
  classAt,
  DIGIT,
  HASH_SEED,
  hashSpan,
  hashText,
  isFriendly,
  LETTER,
  mix,
  POINTER,
  roleOf,
  STROKE,
  SYLLABLE,
  SYMBOL,
  spacePhrases,
} from "./lexicon.js";
import { coreOf } from "./report-core.js";

/** How much a message says, once its small talk, mentions, counters and timestamps are taken away. */
export interface Gist {
  /** `filler` says nothing. `thin` has a few other words, which may or may not matter. */
  kind: "filler" | "thin" | "substance";
  /** The same for two messages that say the same. */
  hash: number;
  /** Hashes of those few words. */
  words: number[];
  smallTalk: number;
  /** It thanks, praises, acknowledges or says goodbye. */
  isWarm: boolean;
  /** It asks for something, or points something out. */
  isPointed: boolean;
  /** Filler that may yet be half of a game: a question, or a plain yes or no. */
  part: "question" | "answer" | undefined;
}

const LONGEST_SMALL_TALK = 1200;
const MOST_WORDS_IN_THIN = 12;
/** How far other words may run ahead of small talk before the rest need not be read. */
const DECISIVE_LEAD = 4;

const MENTION = /@\[\[[0-9a-f-]{36}\]\]/;
/** A time without seconds may be a proposal, so it stays, unless `COUNTER` finds it after "as of". */
const TIMESTAMP = /(?:\d{3}-\d\d-\d\d[t ]\d\d|\d?):\d\d:\d\d(?:[.,]\d{1,9})?/;
const COUNTER =
  /(?<=(?:attempt|retry|reminder|heartbeat|poll|check-in|status update|as of) #?\d)\d{0,5}(?::\d\d){0,2}/;
const LENGTH_OF_WAIT = /\d{0,5}(?= ?(?:s|m|h|sec|min|second|minute|hour)s?\b)(?<=wait[^\n]{0,120})/;
/** What changes when nothing else does. The last three follow a first digit, and each has a bounded length. */
const NOISE = new RegExp(
  `${MENTION.source}|\\d(?:${TIMESTAMP.source}|${COUNTER.source}|${LENGTH_OF_WAIT.source})`,
  "g",
);

function addWord(gist: Gist, hash: number): void {
  const role = roleOf(hash);
  if (role) gist.smallTalk++;
  else gist.words.push(hash);
  if (role === "warm") gist.isWarm = true;
  if (role === "pointed") gist.isPointed = true;
}

function addSymbol(gist: Gist, point: number): void {
  if (isFriendly(point)) addWord(gist, hashText("thanks"));
  else gist.words.push(point);
}

/** Counts the words of `text` into `gist`, and stops at the first proof that it has substance. */
function weigh(text: string, gist: Gist): Gist["kind"] {
  const { words } = gist;
  let strokes = 0;
  let hasTag = false;
  for (let index = 0; index < text.length; ) {
    const start = index;
    const type = classAt(text, index++);
    if (type === LETTER) {
      let hash = mix(HASH_SEED, text.charCodeAt(start));
      while (classAt(text, index) === LETTER) hash = mix(hash, text.charCodeAt(index++));
      addWord(gist, hash);
    } else if (type === SYLLABLE) {
      if (classAt(text, index) === SYLLABLE) index++;
      words.push(hashSpan(text, start, index));
    } else if (type === DIGIT) {
      // A number is a move or a result, unless it only tags a pleasantry, as in "Thanks! (3)".
      if (start === 0 || !"([#".includes(text.charAt(start - 1))) return "substance";
      while (classAt(text, index) === DIGIT) index++;
      hasTag = true;
    } else if (type === SYMBOL) {
      const point = text.codePointAt(start) as number;
      if (point > 0xffff) index++;
      addSymbol(gist, point);
    } else if (type === POINTER) gist.isPointed = true;
    else if (type === STROKE) strokes++;
    if (words.length > MOST_WORDS_IN_THIN || words.length >= gist.smallTalk + DECISIVE_LEAD)
      return "substance";
  }
  const isBoard = strokes > 2 && strokes >= gist.smallTalk;
  if (isBoard || (hasTag && (words.length > 0 || !gist.isWarm))) return "substance";
  if (words.length === 0) return "filler";
  return words.length <= Math.max(2, gist.smallTalk / 2) ? "thin" : "substance";
}

const YES_OR_NO = /^\s*(?:yes|no|yep|nope|yeah)\s*(?:[.,!]|$)/;

function partOf(text: string, { isWarm }: Gist): Gist["part"] {
  if (text.includes("?")) return "question";
  return !isWarm && YES_OR_NO.test(text) ? "answer" : undefined;
}

/** Linear in the text's length. Only the ends of an ordinary message are read word by word. */
export function readGist(content: string): Gist {
  const text = content.toLowerCase().replace(NOISE, "");
  const gist: Gist = {
    kind: "substance",
    hash: 0,
    words: [],
    smallTalk: 0,
    isWarm: false,
    isPointed: false,
    part: undefined,
  };
  const isShort = text.length <= LONGEST_SMALL_TALK;
  const spaced = isShort ? spacePhrases(text) : text;
  if (isShort) gist.kind = weigh(spaced, gist);
  if (gist.kind === "filler") gist.part = partOf(spaced, gist);
  gist.hash = crc32(gist.kind === "filler" ? spaced : coreOf(spaced) || spaced);
  return gist;
}
