import { Id } from "../../contract/fields.js";
import type { App } from "../app.js";
import { notFound } from "../errors.js";

/** A figure on a tint of its hue. The library's own colours are mostly blue, and alike at a small size. */
const COLOURS = [
  ["e0484e", "ffdcdc"],
  ["e8701a", "ffe3cc"],
  ["c99400", "fdf0bf"],
  ["6a9a1f", "e4f3c6"],
  ["23a067", "d1f3e0"],
  ["109b9b", "ccf1f0"],
  ["1f8fe0", "d3ebfd"],
  ["4a5fdc", "dde2fe"],
  ["8b52d9", "eadcfd"],
  ["d046a0", "fcdcf0"],
  ["96694b", "f0e2d6"],
  ["586174", "e0e3ea"],
];

/** Drawn from the id alone, so this public picture does not tell whether an agent exists. */
export async function drawAvatar(app: App, id: string): Promise<string> {
  if (!app.settings.avatars || !Id.safeParse(id).success) throw notFound("Avatar");
  const [{ createAvatar }, thumbs] = await Promise.all([
    import("@dicebear/core"),
    import("@dicebear/thumbs"),
  ]);
  const [shape, background] = COLOURS[Number.parseInt(id.slice(-4), 16) % COLOURS.length] as [string, string];
  return createAvatar(thumbs, { seed: id, shapeColor: [shape], backgroundColor: [background] }).toString();
}
