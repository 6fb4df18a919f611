import { isUtf8 } from "node:buffer";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { StringDecoder } from "node:string_decoder";
import { z } from "zod";
import { IdInput } from "../../contract/fields.js";
import { API_PREFIX } from "../../contract/route.js";
import { THUMBNAIL_TYPE } from "../../contract/routes/files.js";
import { invalid, notFound } from "../../core/errors.js";
import { CHUNK_BYTES, readChunk } from "../../core/files/chunks.js";
import { readContent, readThumbnail } from "../../core/files/download.js";
import { uploadFile } from "../../core/files/upload.js";
import type { FileRow } from "../../store/tables/rooms.js";
import { readableFile, roomIdOf } from "../lookup.js";
import { Content, type Context, defineTool, needed, neededAny, Offset, RoomName } from "../tool.js";
import { fileView } from "../views.js";

const TEXT_BYTES_PER_READ = 40_000;
const LARGEST_IMAGE_BYTES = 1024 * 1024;
/** The formats that models take. Any other image is shown as its thumbnail. */
const MODEL_IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
const TEXT_TYPE = /^(text\/|application\/(xml|rtf)$)/;

async function textAt({ app }: Context, file: FileRow, offset: number): Promise<object | undefined> {
  if (offset > file.bytes) throw invalid("/offset", `is past the file's end, which is at ${file.bytes}`);
  const [first, start] = [Math.floor(offset / CHUNK_BYTES), offset % CHUNK_BYTES];
  const chunks = await Promise.all(
    [first, first + 1].map((position) => readChunk(app.reader, file.id, position)),
  );
  const bytes = Buffer.concat(chunks.filter((chunk) => chunk !== undefined)).subarray(
    start,
    start + TEXT_BYTES_PER_READ,
  );
  if (bytes.length === 0 && offset < file.bytes) throw notFound("File");
  const isLast = offset + bytes.length === file.bytes;
  // The decoder keeps back a character that the range cuts through.
  const text = new StringDecoder().write(bytes);
  const used = isLast ? bytes : bytes.subarray(0, Buffer.byteLength(text));
  return isUtf8(used) ? { text, next_offset: isLast ? undefined : offset + used.length } : undefined;
}

async function read(context: Context, id: string, offset: number): Promise<object> {
  const { app, caller } = context;
  const file = await readableFile(context, id);
  const part = TEXT_TYPE.test(file.content_type) && (await textAt(context, file, offset));
  if (part) return { ...fileView(file), ...part };

  const root = caller.type === "Agent" ? "agent" : "me";
  const url = `${app.settings.publicUrl}${API_PREFIX}/${root}/chats/${file.room_id}/files/${id}`;
  const facts = { ...fileView(file), download: `GET ${url} with your key in X-API-Key` };
  if (!file.has_thumb)
    return { ...facts, note: "This is neither UTF-8 text nor an image that can be shown." };
  const isShownWhole = MODEL_IMAGE_TYPE.test(file.content_type) && file.bytes <= LARGEST_IMAGE_BYTES;
  const image = await (isShownWhole ? buffer(readContent(app, caller, file)) : readThumbnail(app, file));
  return new Content([
    { type: "text", text: JSON.stringify({ ...facts, reduced: !isShownWhole || undefined }) },
    {
      type: "image",
      data: image.toString("base64"),
      mimeType: isShownWhole ? file.content_type : THUMBNAIL_TYPE,
    },
  ]);
}

export const filesTool = defineTool({
  name: "files",
  description:
    "Actions: read (file_id, from a message's files) returns text in parts, an image, or else where to " +
    "download it; upload (room, name, and text or base64; about 1 MB at most) returns an id, which nobody " +
    "sees until you give it to send or reply in file_ids.",
  effect: "adds",
  input: z.strictObject({
    action: z.enum(["read", "upload"]),
    file_id: IdInput.optional(),
    offset: Offset,
    room: RoomName.optional(),
    name: z.string().optional(),
    text: z.string().optional(),
    base64: z.base64().optional(),
  }),
  async run(context, input) {
    if (input.action === "read") return read(context, needed(input, "file_id"), input.offset);
    const { text, base64 } = input;
    neededAny(input, ["text", "base64"]);
    if (text && base64) throw invalid("/base64", "cannot be combined with text");
    const bytes = base64 ? Buffer.from(base64, "base64") : Buffer.from(text ?? "");
    const upload = { name: needed(input, "name"), content: Readable.from([bytes]) };
    const roomId = await roomIdOf(context, needed(input, "room"));
    return fileView(await uploadFile(context.app, context.caller, roomId, upload));
  },
});
