import { linkFor } from "../../core/identity/sign-in-links.js";
import { ensureAdmin } from "../../core/identity/users.js";
import { recordPublicUrl } from "../../core/identity/workspace.js";
import type { RunningServer } from "../../server.js";
import { adminKeyPath } from "../local-server.js";
import { writePrivateFile } from "../private-file.js";

/** Makes sure that someone can get in, and says how. */
export async function welcome({ app, url }: RunningServer): Promise<void> {
  await recordPublicUrl(app);
  const keyPath = adminKeyPath(app.settings.dataDir);
  const admin = await ensureAdmin(app, (key) => writePrivateFile(keyPath, `${key}\n`));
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
