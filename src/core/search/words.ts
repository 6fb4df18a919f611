/** Longer words are told apart by their start alone. A SHA-256 in hex just fits. */
const WORD_UNITS = 64;

const NOT_ASCII = /[\u0080-\uffff]/;
const ASCII_WORD = /[a-z0-9]+/g;
const LONG_ASCII_WORD = new RegExp(String.raw`\b\w{${WORD_UNITS + 1}}`);

/** Scripts whose words run together or, as in Korean, carry their particles. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Bopomofo}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー〆`;
const PIECE = new RegExp(
  String.raw`((?:(?![\p{P}\p{S}])[${UNSPACED}]){1,4096})|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,4096}|\p{Extended_Pictographic}`,
  "gu",
);

/** Normalizing sorts a run of marks in quadratic time, and no language stacks more than a few. */
const LONG_MARK_RUN = /[\p{M}\uff9e\uff9f]{8,4096}/gu;
/** Each of these two ligatures would expand into a whole phrase. */
const PHRASE_LIGATURE = /[\ufdfa\ufdfb]/g;
const INVISIBLE = /(?!\u200b)\p{Default_Ignorable_Code_Point}/gu;
/** Accents, and the optional vowels of Hebrew and Arabic. Other marks, like those of kana and Hindi, spell. */
const ACCENT = /[\u0300-\u036f]|(?=\p{M})[\u0591-\u05c7]|[\u064b-\u065f]|\u0640|\u0670|\u20e3/gu;

/** Letters that Unicode does not decompose, as people type them on a keyboard without them. */
const PLAIN_SPELLING: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  đ: "d",
  ð: "d",
  þ: "th",
  ł: "l",
  ħ: "h",
  ı: "i",
  ς: "σ",
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_SPELLING).join("")}]`, "g");

/** Removes the differences that a search ignores: case, accents, width and invisible characters. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .replace(INVISIBLE, "")
    .replace(LONG_MARK_RUN, "")
    .replace(PHRASE_LIGATURE, " ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(ACCENT, "")
    .replace(SPECIAL_LETTER, (letter) => PLAIN_SPELLING[letter] as string)
    .normalize("NFC");
}

function shorten(word: string): string {
  return word.length <= WORD_UNITS ? word : word.slice(0, WORD_UNITS).replace(/[\ud800-\udbff]$/, "");
}

function pairsOf(characters: string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character);
}

function split(folded: string, splitRun: (characters: string[]) => string[]): string[] {
  if (!NOT_ASCII.test(folded)) return [...new Set(folded.match(ASCII_WORD)?.map(shorten))];
  const words = new Set<string>();
  for (const [piece, run] of folded.matchAll(PIECE)) {
    if (run) for (const word of splitRun([...run])) words.add(word);
    else words.add(shorten(piece));
  }
  return [...words];
}

/**
 * The distinct words under which a text is found. Text without spaces yields each character and each pair
 * of neighbours, which needs no dictionary. The only ASCII in a word is `a-z` and `0-9`.
 */
export function wordsOf(text: string): string[] {
  return split(fold(text), (characters) => [...characters, ...pairsOf(characters)]);
}

/** Whether the words of a text are just its runs of letters and digits, in lower case. */
export function isPlainAscii(text: string): boolean {
  return !NOT_ASCII.test(text) && !LONG_ASCII_WORD.test(text);
}

/** The words that a text must all have to match a typed query. Nothing in a query is syntax. */
export function termsOf(query: string): string[] {
  return split(fold(query), (characters) => (characters.length === 1 ? characters : pairsOf(characters)));
}

/**
 * Tests a text that has all of the query's terms for the one thing that they cannot say: that the pairs of
 * a longer run stand together, so that 東京都 does not find 東京と京都.
 */
export function adjacencyTest(query: string): (text: string) => boolean {
  const runs = [...fold(query).matchAll(PIECE)].flatMap(([, run]) => (run && [...run].length > 2 ? run : []));
  if (runs.length === 0) return () => true;
  return (text) => {
    const folded = fold(text);
    return runs.every((run) => folded.includes(run));
  };
}
