import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** The file's text, or nothing if there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

export function readJsonIfPresent<Value>(path: string): Value | undefined {
  const text = readIfPresent(path);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    // The parser's message would quote the file, which may hold keys.
    throw new Error(`${path} is not valid JSON. Repair it or remove it.`);
  }
}

export function makeFolderFor(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}

/** Replaces a file in one step with one that only this user can read. */
export function writePrivateFile(path: string, text: string): void {
  const draft = `${path}.${crypto.randomUUID()}.tmp`;
  makeFolderFor(path);
  try {
    writeFileSync(draft, text, { mode: 0o600, flag: "wx", flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
