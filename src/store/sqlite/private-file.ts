import { closeSync, existsSync, openSync } from "node:fs";

/** SQLite would create the file readable by all, and gives its journals the same mode. */
export function createPrivately(path: string): string {
  // Closing any descriptor of a file drops all of this process's locks on it.
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
  return path;
}
