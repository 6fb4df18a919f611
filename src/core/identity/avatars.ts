import { Id } from "../../contract/fields.js";
import type { App } from "../app.js";
import { notFound } from "../errors.js";

/** The library's own colours are mostly blue, and alike at a small size. */
const COLOURS = "e0484e e8701a c99400 6a9a1f 23a067 109b9b 1f8fe0 4a5fdc 8b52d9 d046a0 96694b 586174".split(
  " ",
);

/** Drawn from the id alone, so this public picture does not tell whether an agent exists. */
export async function drawAvatar(app: App, id: string): Promise<string> {
  if (!app.settings.avatars || !Id.safeParse(id).success) throw notFound("Avatar");
  const [{ createAvatar }, thumbs] = await Promise.all([
    import("@dicebear/core"),
    import("@dicebear/thumbs"),
  ]);
  const colour = COLOURS[Number.parseInt(id.slice(-4), 16) % COLOURS.length] as string;
  // The figure melts into its background, which leaves a face that still reads at 20 pixels.
  return createAvatar(thumbs, {
    seed: id,
    shapeColor: [colour],
    backgroundColor: [colour],
    eyes: ["variant4W14", "variant5W14", "variant6W14", "variant9W14"],
    mouth: ["variant1", "variant3", "variant4"],
    scale: 135,
    shapeOffsetX: [0],
    shapeOffsetY: [0],
    shapeRotation: [0],
    faceOffsetX: [0],
    faceOffsetY: [3],
  }).toString();
}
