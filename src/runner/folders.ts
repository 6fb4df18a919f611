import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import type { OutgoingFile, ReceivedFile } from "../client/index.js";
import { limits } from "../contract/limits.js";

export interface SavedFile extends ReceivedFile {
  path: string;
}

export interface Folders {
  input: string;
  output: string;
  attachments: SavedFile[];
}

/** File systems take 255 bytes, and a number may have to go in front. */
const NAME_BYTES = 220;
const LONGEST_EXTENSION = 10;

/** A name that stays in its folder, is not hidden, and cannot be taken for an option. */
function safeName(name: string): string {
  const safe = name.replace(/[/\\\p{Cc}]|^[.-]/gu, "_");
  if (Buffer.byteLength(safe) <= NAME_BYTES) return safe;
  const { read } = new TextEncoder().encodeInto(safe, new Uint8Array(NAME_BYTES - 3 * LONGEST_EXTENSION));
  return safe.slice(0, read) + extname(safe).slice(0, LONGEST_EXTENSION);
}

async function saveAll(files: readonly ReceivedFile[], folder: string): Promise<SavedFile[]> {
  const saved: SavedFile[] = [];
  const taken = new Set<string>();
  const fold = (name: string): string => name.normalize().toLowerCase();
  for (const file of files) {
    let name = safeName(file.name);
    for (let copy = 2; taken.has(fold(name)); copy++) name = `${copy}-${safeName(file.name)}`;
    taken.add(fold(name));
    const path = join(folder, name);
    await writeFile(path, (await file.download()).body ?? "");
    saved.push({ ...file, path });
  }
  return saved;
}

/** Gives a turn private folders, with its attachments in one, and removes them afterwards. */
export async function withFolders<Result>(
  files: readonly ReceivedFile[],
  use: (folders: Folders) => Promise<Result>,
): Promise<Result> {
  const root = await mkdtemp(join(tmpdir(), "bandstand-turn-"));
  try {
    const [input, output] = [join(root, "in"), join(root, "out")];
    await Promise.all([mkdir(input), mkdir(output)]);
    return await use({ input, output, attachments: await saveAll(files, input) });
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

export async function readOutputFiles(folder: string): Promise<OutgoingFile[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  requireFewFiles(entries.length);
  const files: OutgoingFile[] = [];
  for (const entry of entries.sort((one, other) => one.name.localeCompare(other.name))) {
    const path = join(folder, entry.name);
    // A link would let a sandboxed program post a file that it cannot read.
    if (!entry.isFile()) throw new Error(`The output ${entry.name} is a folder or a link, not a plain file.`);
    if ((await stat(path)).size > limits.file_bytes)
      throw new Error(`The output ${entry.name} is larger than the limit of ${limits.file_bytes} bytes.`);
    files.push({ name: entry.name, data: await readFile(path) });
  }
  return files;
}

export function requireFewFiles(count: number): void {
  const limit = limits.attachments_per_message;
  if (count > limit)
    throw new Error(`The reply has ${count} files, and the limit is ${limit}. Pack them into one.`);
}
