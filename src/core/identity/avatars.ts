import { Id } from "../../contract/fields.js";
import type { App } from "../app.js";
import { notFound } from "../errors.js";

/** Drawn from the id alone, so this public picture does not tell whether an agent exists. */
export async function drawAvatar(app: App, id: string): Promise<string> {
  if (!app.settings.avatars || !Id.safeParse(id).success) throw notFound("Avatar");
  const [{ createAvatar }, thumbs] = await Promise.all([
    import("@dicebear/core"),
    import("@dicebear/thumbs"),
  ]);
  return createAvatar(thumbs, { seed: id }).toString();
}
