/** Drops the accents of Latin, Greek and Cyrillic letters, and leaves every character in its place. */
export function withoutAccents(text: string): string {
  return text.replace(/[\u00c0-\u04ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD").charAt(0));
}

const plain = (text: string): string => withoutAccents(text.normalize()).toLowerCase();

/** Whether each typed word is part of one of the texts. */
export function matches(typed: string, ...texts: (string | null | undefined)[]): boolean {
  const all = plain(texts.join("\n"));
  return plain(typed)
    .split(/\s+/)
    .every((word) => all.includes(word));
}
