import sharp from "sharp";
import { expect, test } from "vitest";
import { roomWithFiles } from "./support.js";

const picture = (width, height) => sharp({ create: { width, height, channels: 3, background: "teal" } });

async function sizeOf({ bytes }) {
  const { format, width, height } = await sharp(bytes).metadata();
  return `${format} ${width}x${height}`;
}

test("a raster image gets a thumbnail, and is shown in place", async () => {
  const { person, agent } = await roomWithFiles();
  for (const format of ["png", "jpeg", "gif", "webp", "tiff"]) {
    const file = await agent.upload(await picture(1280, 320).toFormat(format).toBuffer());
    expect(file).toMatchObject({ content_type: `image/${format}`, has_thumb: true });
    const thumbnail = await person.thumbnail(file);
    expect(await sizeOf(thumbnail)).toBe("webp 640x160");
    expect(thumbnail.headers.get("x-content-type-options")).toBe("nosniff");
    expect((await person.download(file)).headers.get("content-disposition")).toMatch(/^inline/);
  }
});

test("a thumbnail stands the way the camera did, is never enlarged, and drops the EXIF data", async () => {
  const { person } = await roomWithFiles();
  const photo = await picture(200, 100).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const thumbnail = await person.thumbnail(await person.upload(photo));
  expect(await sizeOf(thumbnail)).toBe("webp 100x200");
  expect((await sharp(thumbnail.bytes).metadata()).exif).toBeUndefined();
});

test("an image that is damaged, too large or a drawing is kept as it is, with no thumbnail", async () => {
  const { person } = await roomWithFiles();
  const whole = await picture(800, 800).png().toBuffer();
  for (const bytes of [
    whole.subarray(0, whole.length / 2),
    Buffer.concat([Buffer.from([0xff, 0xd8, 0xff, 0xe0]), Buffer.alloc(100)]),
    await picture(7100, 7100).png({ compressionLevel: 1 }).toBuffer(),
    Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'),
  ]) {
    const file = await person.upload(bytes);
    expect([file.has_thumb, (await person.thumbnail(file)).status]).toEqual([false, 404]);
    expect((await person.download(file)).bytes.equals(bytes)).toBe(true);
  }
});
