import { FRIENDLY_EMOJI, PHRASES, WORDS } from "./small-talk.js";

export const HASH_SEED = 0x811c9dc5 | 0;
/** One step of FNV-1a. */
export const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);

export function hashSpan(text: string, start: number, end: number, seed = HASH_SEED): number {
  let hash = seed;
  for (let index = start; index < end; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

export const hashText = (text: string, seed?: number): number => hashSpan(text, 0, text.length, seed);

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

/** What a word, given by its hash, does in small talk. */
export const roleOf = (hash: number): keyof typeof WORDS | undefined => lexicon.get(keyOf(hash));

export const isFriendly = (point: number): boolean =>
  FRIENDLY_EMOJI.some(([from, to]) => point >= from && point <= to);

const phraseMeanings = new Map(
  Object.entries(PHRASES).flatMap(([meaning, list]) =>
    wordsOf(list).map((phrase) => [phrase, ` ${meaning} `]),
  ),
);
const PHRASE = new RegExp([...phraseMeanings.keys()].sort((a, b) => b.length - a.length).join("|"), "g");
const UNSPACED_SCRIPT = /[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]/;

/** Turns small talk in scripts that do not space their words into words of the lexicon. */
export function spacePhrases(text: string): string {
  return UNSPACED_SCRIPT.test(text)
    ? text.replace(PHRASE, (phrase) => phraseMeanings.get(phrase) as string)
    : text;
}

const BLANK = 0;
export const LETTER = 1;
/** Of a script that does not space its words. Two of them count as a word. */
export const SYLLABLE = 2;
export const DIGIT = 3;
export const SYMBOL = 4;
/** Sets something off, as a question, a quotation or emphasis. */
export const POINTER = 5;
/** May draw a board. */
export const STROKE = 6;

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

export function classAt(text: string, index: number): number {
  if (index < 0 || index >= text.length) return BLANK;
  const unit = text.charCodeAt(index);
  if (classes[unit] === -1) classes[unit] = classify(text.charAt(index));
  return classes[unit] as number;
}
