import { messageOf } from "../client/errors.js";

/** Shows control characters, but for line ends and tabs, as U+FFFD, so that text cannot drive the terminal. */
export function plain(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

export function printError(error: unknown): void {
  process.stderr.write(`error: ${plain(messageOf(error))}\n`);
}
