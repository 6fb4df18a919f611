import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureAdmin } from "../core/identity/users.js";
import type { RunningServer } from "../server.js";

function writePrivately(folder: string, name: string, text: string): string {
  const path = join(folder, name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A mode applies only to a new file.
  rmSync(path, { force: true });
  writeFileSync(path, `${text}\n`, { mode: 0o600, flush: true });
  return path;
}

/** Makes sure that someone can get in, and says how. */
export async function welcome({ app, url }: RunningServer): Promise<void> {
  const { dataDir, publicUrl } = app.settings;
  let keyPath = "";
  const admin = await ensureAdmin(app, (key) => {
    keyPath = writePrivately(dataDir, "admin.key", key);
  });
  const lines = [`Bandstand is listening on ${url}`];
  if (admin) {
    lines.push(
      `Created the user @${admin.handle}. Its key is in ${keyPath}`,
      `Next, register an agent: see ${publicUrl}/docs, or run "npm run demo".`,
    );
  }
  console.log(lines.join("\n"));
}
