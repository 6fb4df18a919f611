import { COUNTERS, COURTESIES, FRIENDLY_EMOJI, MARKING_TIME, PADDING, PHRASES } from "./small-talk.js";

/** What is left of a message once its small talk, mentions, counters and timestamps are taken away. */
export interface Gist {
  /** `filler` says nothing. `polite` is mostly small talk, with a few words that may or may not matter. */
  kind: "filler" | "polite" | "substance";
  /** The same for two messages that say the same. */
  hash: number;
}

export const HASH_SEED = 0x811c9dc5 | 0;
/** One step of FNV-1a. */
export const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);

export function hashText(text: string, seed = HASH_SEED): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

const COURTESY = 1;
const PADS = 2;
const MARKS_TIME = 4;
const COUNTS = 8;

const wordsOf = (list: string): string[] => list.trim().split(/\s+/);
/** Keeps a hash a small integer, which a Map finds without allocating. */
const keyOf = (hash: number): number => hash >> 2;

const lexicon = new Map<number, number>();
for (const [list, trait] of [
  [COURTESIES, COURTESY],
  [PADDING, PADS],
  [MARKING_TIME, MARKS_TIME | PADS],
  [COUNTERS, COUNTS],
] as const) {
  for (const word of wordsOf(list)) {
    for (const spelling of [word, word.normalize("NFD").replace(/[\u0300-\u036f]/g, "")]) {
      const key = keyOf(hashText(spelling));
      lexicon.set(key, (lexicon.get(key) ?? 0) | trait);
    }
  }
}

const phraseMeanings = new Map(
  Object.entries(PHRASES).flatMap(([meaning, list]) =>
    wordsOf(list).map((phrase) => [phrase, ` ${meaning} `]),
  ),
);
const PHRASE = new RegExp([...phraseMeanings.keys()].sort((a, b) => b.length - a.length).join("|"), "g");
const UNSPACED_SCRIPT = /[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]/;

/** Mentions, timestamps, and a number alone in brackets. A bare time of day may be a proposal, so it stays. */
const NOISE =
  /@\[\[[0-9a-f-]{36}\]\]|(?:\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d)?|\d\d?:\d\d:\d\d)(?:[.,]\d{1,9})?(?:z|[+-]\d\d:?\d\d)?|[([]#?\d{1,13}(?:[:/]\d{1,4})?[)\]]/g;

const SKIP = 0;
const LETTER = 1;
const DIGIT = 2;
const MARK = 3;
const SYMBOL = 4;

/** The class of each UTF-16 unit, filled in as units are first met. Half of a surrogate pair is a symbol. */
const classes = new Int8Array(0x10000).fill(-1);

function classify(unit: number): number {
  const character = String.fromCharCode(unit);
  if (/[\s!?,;:'"()[\]¡¿‘-”…。、！？，،।\u064b-\u0652]|\u200d|\ufe0f/.test(character)) return SKIP;
  if (/\p{N}/u.test(character)) return DIGIT;
  if (/[\p{L}\p{M}]/u.test(character)) return LETTER;
  return unit > 0x7f && /[\p{S}\p{Cs}]/u.test(character) ? SYMBOL : MARK;
}

function classOf(unit: number): number {
  if (classes[unit] === -1) classes[unit] = classify(unit);
  return classes[unit] as number;
}

/** Adds up a message's words, one at a time. */
class Tally {
  #words = HASH_SEED;
  #wordsAndNumbers = HASH_SEED;
  #content = 0;
  #numbers = 0;
  #courtesies = 0;
  #padding = 0;
  #marksTime = false;
  #inCounter = false;

  word(hash: number): void {
    const traits = lexicon.get(keyOf(hash)) ?? 0;
    this.#inCounter = (traits & COUNTS) !== 0;
    if (traits & MARKS_TIME) this.#marksTime = true;
    if (traits & COURTESY) this.#courtesies++;
    else if (traits & PADS) this.#padding++;
    else this.content(hash);
  }

  number(hash: number): void {
    if (this.#inCounter) return;
    this.#numbers++;
    this.#wordsAndNumbers = mix(this.#wordsAndNumbers, hash);
  }

  symbol(point: number): void {
    const isSkinTone = point >= 0x1f3fb && point <= 0x1f3ff;
    if (FRIENDLY_EMOJI.some(([from, to]) => point >= from && point <= to)) this.#courtesies++;
    else if (!isSkinTone) this.content(point);
  }

  content(hash: number): void {
    this.#content++;
    this.mark(hash);
  }

  /** Punctuation that stands by itself may draw a board, so it tells messages apart, but says nothing alone. */
  mark(hash: number): void {
    this.#words = mix(this.#words, hash);
    this.#wordsAndNumbers = mix(this.#wordsAndNumbers, hash);
  }

  gist(): Gist {
    const numbersIdle = this.#marksTime || (this.#content === 0 && this.#courtesies > 0);
    const said = this.#content + (numbersIdle ? 0 : this.#numbers);
    const isPolite = this.#courtesies > 0 && said * 2 <= this.#courtesies + this.#padding;
    return {
      kind: said === 0 ? "filler" : isPolite ? "polite" : "substance",
      hash: numbersIdle ? this.#words : this.#wordsAndNumbers,
    };
  }
}

/** Linear in the text's length, and allocates nothing for each word. */
export function readGist(content: string): Gist {
  let text = content.toLowerCase().replace(NOISE, " ");
  if (UNSPACED_SCRIPT.test(text))
    text = text.replace(PHRASE, (phrase) => phraseMeanings.get(phrase) as string);

  const tally = new Tally();
  let hash = HASH_SEED;
  /** Whether the word under way began with a letter or a digit, or `SKIP` between words. */
  let word = SKIP;
  for (let index = 0; index <= text.length; index++) {
    const unit = index < text.length ? text.charCodeAt(index) : 0x20;
    const type = classOf(unit);
    if (type === LETTER || type === DIGIT) {
      word ||= type;
      hash = mix(hash, unit);
      continue;
    }
    if (word === LETTER) tally.word(hash);
    else if (word === DIGIT) tally.number(hash);
    else if (type === MARK) tally.mark(unit);
    if (type === SYMBOL) {
      const point = text.codePointAt(index) as number;
      if (point > 0xffff) index++;
      tally.symbol(point);
    }
    hash = HASH_SEED;
    word = SKIP;
  }
  return tally.gist();
}
