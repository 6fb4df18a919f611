/** Formats whose signature is itself text. Any other match in text is chance: "BMW" starts like a bitmap. */
const TEXTUAL_FORMAT = /^(text\/|application\/(pdf|xml|rtf|postscript|eps)$)/;

/** The control bytes that the WHATWG's MIME Sniffing standard takes as a sign of binary data. */
const isBinaryByte = (byte: number): boolean => byte < 0x20 && ![0x09, 0x0a, 0x0c, 0x0d, 0x1b].includes(byte);

function isText(head: Buffer): boolean {
  const isUtf16 = ["fffe", "feff"].includes(head.toString("hex", 0, 2));
  return isUtf16 || !head.subarray(0, 8192).some(isBinaryByte);
}

/** Tells a file's type from its first bytes. What its name or its sender claims counts for nothing. */
export async function sniffContentType(head: Buffer): Promise<string> {
  const { fileTypeFromBuffer } = await import("file-type");
  // A damaged archive makes the detector throw.
  const detected = (await fileTypeFromBuffer(head).catch(() => undefined))?.mime.split(";")[0];
  if (!isText(head)) return detected ?? "application/octet-stream";
  return detected && TEXTUAL_FORMAT.test(detected) ? detected : "text/plain";
}

/** Images that can hold no script. */
export function isRasterImage(contentType: string): boolean {
  return /^image\/(png|apng|jpeg|gif|webp|avif|tiff)$/.test(contentType);
}
