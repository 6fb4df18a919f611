import { crc32 } from "node:zlib";
import { FRIENDLY_EMOJI, PHRASES, WORDS } from "./small-talk.js";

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
}

const LONGEST_SMALL_TALK = 1200;
const MOST_WORDS_IN_THIN = 12;
/** How far other words may run ahead of small talk before the rest need not be read. */
const DECISIVE_LEAD = 4;

const HASH_SEED = 0x811c9dc5 | 0;
/** One step of FNV-1a. */
const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);

export function hashText(text: string, seed = HASH_SEED): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

const wordsOf = (list: string): string[] => list.trim().split(/\s+/);
/** Keeps a hash a small integer, which a Map finds without allocating. */
const keyOf = (hash: number): number => hash >> 2;

const lexicon = new Map<number, keyof typeof WORDS>();
for (const [role, list] of Object.entries(WORDS) as [keyof typeof WORDS, string][]) {
  for (const word of wordsOf(list)) {
    const unaccented = word.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
    for (const spelling of [word, unaccented]) lexicon.set(keyOf(hashText(spelling)), role);
  }
}

const phraseMeanings = new Map(
  Object.entries(PHRASES).flatMap(([meaning, list]) =>
    wordsOf(list).map((phrase) => [phrase, ` ${meaning} `]),
  ),
);
const PHRASE = new RegExp([...phraseMeanings.keys()].sort((a, b) => b.length - a.length).join("|"), "g");
const UNSPACED_SCRIPT = /[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]/;

const MENTION = /@\[\[[0-9a-f-]{36}\]\]/g;
/**
 * What changes when nothing else does: a timestamp, a count of attempts, the length of a wait. A time
 * without seconds may be a proposal, so it stays. Each branch starts at a digit and has a bounded length.
 */
const TICKING =
  /\d(?:\d{3}-\d\d-\d\d[t ]\d\d|\d?):\d\d:\d\d(?:[.,]\d{1,9})?|\d(?<=(?:attempt|retry|reminder|heartbeat|poll) #?\d)\d{0,5}|\d\d{0,5}(?= ?(?:s|m|h|sec|min|second|minute|hour)s?\b)(?<=wait\D{0,80}\d{1,6})/g;

const BLANK = 0;
const LETTER = 1;
/** Of a script that does not space its words. Two of them count as a word. */
const SYLLABLE = 2;
const DIGIT = 3;
const SYMBOL = 4;
/** Sets something off, as a question, a quotation or emphasis. */
const POINTER = 5;
/** May draw a board. */
const STROKE = 6;

/** The class of each UTF-16 unit, filled in as units are first met. Half of a surrogate pair is a symbol. */
const classes = new Int8Array(0x10000).fill(-1);

function classify(character: string): number {
  if (/[?？؟:：*"“「`]/.test(character)) return POINTER;
  if (/[_|.+=<>/\\-]/.test(character)) return STROKE;
  if (/[\u064b-\u0652]|\ufe0f/.test(character)) return BLANK;
  if (/\p{N}/u.test(character)) return DIGIT;
  if (/[\p{L}\p{M}]/u.test(character)) return UNSPACED_SCRIPT.test(character) ? SYLLABLE : LETTER;
  return /[\p{So}\p{Sm}\p{Cs}]/u.test(character) ? SYMBOL : BLANK;
}

function classAt(text: string, index: number): number {
  if (index >= text.length) return BLANK;
  const unit = text.charCodeAt(index);
  if (classes[unit] === -1) classes[unit] = classify(text.charAt(index));
  return classes[unit] as number;
}

function addWord(gist: Gist, hash: number): void {
  const role = lexicon.get(keyOf(hash));
  if (role) gist.smallTalk++;
  else gist.words.push(hash);
  if (role === "warm") gist.isWarm = true;
  if (role === "pointed") gist.isPointed = true;
}

function addSymbol(gist: Gist, point: number): void {
  if (FRIENDLY_EMOJI.some(([from, to]) => point >= from && point <= to)) addWord(gist, hashText("thanks"));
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
      words.push(hashText(text.slice(start, index)));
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

/** Linear in the text's length. Only the start of an ordinary message is read word by word. */
export function readGist(content: string): Gist {
  const text = content.replace(MENTION, "").toLowerCase().replace(TICKING, "");
  const gist: Gist = {
    kind: "substance",
    hash: crc32(text),
    words: [],
    smallTalk: 0,
    isWarm: false,
    isPointed: false,
  };
  if (text.length > LONGEST_SMALL_TALK) return gist;
  const spaced = UNSPACED_SCRIPT.test(text)
    ? text.replace(PHRASE, (phrase) => phraseMeanings.get(phrase) as string)
    : text;
  gist.kind = weigh(spaced, gist);
  return gist;
}
