import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { linkFor } from "../core/identity/sign-in-links.js";
import { ensureAdmin } from "../core/identity/users.js";
import { recordPublicUrl } from "../core/identity/workspace.js";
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
  await recordPublicUrl(app);
  let keyPath = "";
  const admin = await ensureAdmin(app, (key) => {
    keyPath = writePrivately(app.settings.dataDir, "admin.key", key);
  });
  const lines = [`Bandstand is listening on ${url}`];
  if (admin) {
    lines.push(
      `Created the user @${admin.handle}. Its key is in ${keyPath}`,
      "Sign in with this link, which works once and for a day:",
      `\n  ${(await linkFor(app, admin.handle)).url}\n`,
      `For another, run "bandstand user link ${admin.handle}" on the same store.`,
    );
  }
  console.log(lines.join("\n"));
}
