import { buffer } from "node:stream/consumers";
import pLimit from "p-limit";
import { limits } from "../../contract/limits.js";
import type { FileRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { readChunks } from "./chunks.js";
import { isRasterImage } from "./content-type.js";

const LONGEST_SIDE = 640;

/** Decoding needs the whole image in memory, so a burst of uploads takes turns. */
const oneAtATime = pLimit(1);

async function shrink(image: Buffer): Promise<Buffer> {
  const { default: sharp } = await import("sharp");
  sharp.cache(false);
  // Cameras write JPEGs that draw warnings and still decode well.
  return sharp(image, { limitInputPixels: limits.thumbnail_source_pixels, failOn: "error", autoOrient: true })
    .timeout({ seconds: 10 })
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: "inside", withoutEnlargement: true })
    .webp()
    .toBuffer();
}

/** Resolves to nothing for a file that is not a raster image, is damaged or has too many pixels. */
export async function makeThumbnail(
  app: App,
  file: Pick<FileRow, "id" | "bytes" | "content_type">,
): Promise<Buffer | undefined> {
  if (!isRasterImage(file.content_type)) return undefined;
  try {
    return await oneAtATime(async () => shrink(await buffer(readChunks(app.reader, file))));
  } catch (error) {
    app.log.info({ file_id: file.id, cause: (error as Error).message }, "An image got no thumbnail");
    return undefined;
  }
}
