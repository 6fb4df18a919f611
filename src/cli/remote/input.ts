import { stat } from "node:fs/promises";
import { limits } from "../../contract/limits.js";
import { size } from "./output.js";

const MOST_TEXT_BYTES = 4 * limits.text_characters;

export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${source} is not UTF-8 text. Save or convert it as UTF-8.`);
  }
}

export async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    bytes += chunk.length;
    if (bytes > MOST_TEXT_BYTES)
      throw new Error(`The input is longer than the limit of ${limits.text_characters} characters.`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), "The input");
}

/** The words given, with a last `-` standing for standard input. With no words, that is the whole text. */
export async function textFrom(words: string[]): Promise<string> {
  if (words.length === 0 && process.stdin.isTTY) throw new Error("Give the text, or pipe it in.");
  if (words.length > 0 && words.at(-1) !== "-") return words.join(" ");
  const piped = (await readStandardInput()).replaceAll("\r\n", "\n").trimEnd();
  return [words.slice(0, -1).join(" "), piped].filter(Boolean).join("\n\n");
}

/** Resolves to the file's size, which is 0 for a pipe. */
export async function requireFileWithin(path: string, maxBytes: number): Promise<number> {
  const facts = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(`There is no file ${path}.`) : error;
  });
  if (facts.isDirectory()) throw new Error(`${path} is a folder, not a file.`);
  if (facts.size > maxBytes) throw new Error(`${path} is larger than the limit of ${size(maxBytes)}.`);
  return facts.size;
}

const WORDS: Record<string, boolean | null> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
  none: null,
  null: null,
};

/** A setting's value as people type it. What is neither a switch nor a number stays text, to be refused by name. */
export function typedValue(text: string): unknown {
  const word = text.trim().toLowerCase();
  if (Object.hasOwn(WORDS, word)) return WORDS[word];
  return /^\d[\d_]*$/.test(word) ? Number(word.replaceAll("_", "")) : text;
}
