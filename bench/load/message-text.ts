const SYLLABLES = "ba con de el fi gra hu in jo ka lem mi nor o pre qui ro sta tu ver wi ex yo zen".split(
  " ",
);
const VOCABULARY_SIZE = 20_000;
const TEXT_COUNT = 8192;
const SERIAL_MARK = " (ref ";

// Seeded, so that every target and every run gets the same text.
let seed = 1;
function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** Log-uniform: a few common words and a long tail of rare ones, many short messages and some long. */
function skewed(min: number, max: number): number {
  return Math.floor(min * (max / min) ** random());
}

function wordOfRank(rank: number): string {
  const rest = Math.floor(rank / SYLLABLES.length);
  return `${SYLLABLES[rank % SYLLABLES.length]}${rest === 0 ? "" : wordOfRank(rest)}`;
}

const texts = Array.from({ length: TEXT_COUNT }, () =>
  Array.from({ length: skewed(5, 100) }, () => wordOfRank(skewed(1, VOCABULARY_SIZE))).join(" "),
);

/** Text that needs no JSON escaping and ends in its serial number, by which its frames are recognised. */
export function messageText(serial: number): string {
  return `${texts[serial % TEXT_COUNT]}${SERIAL_MARK}${serial})`;
}

export function serialIn(frame: string): number {
  const start = frame.indexOf(SERIAL_MARK) + SERIAL_MARK.length;
  return Number(frame.slice(start, frame.indexOf(")", start)));
}
