import type { OutgoingFile, Turn } from "../client/index.js";
import { limits } from "../contract/limits.js";
import { isVisible } from "../contract/visible.js";
import { requireFewFiles } from "./folders.js";

const PREVIEW_CHARACTERS = 4000;

/** Posts a program's result to whoever waits for it. Text that is too long for a message goes as a file. */
export async function postResult(turn: Turn, output: string, given: readonly OutgoingFile[]): Promise<void> {
  const files = [...given];
  let text = output.trimEnd();
  if (text.length > limits.text_characters) {
    files.push({ name: "output.txt", data: output });
    text = `${text.slice(0, PREVIEW_CHARACTERS)}\n\n[This is the start. All of it is in output.txt.]`;
  } else if (!isVisible(text)) {
    if (files.length === 0) return;
    text = files.length === 1 ? "One file is attached." : `${files.length} files are attached.`;
  }
  requireFewFiles(files.length);
  await turn.reply(text, { files, to: turn.requester ? [turn.requester] : [] });
}
