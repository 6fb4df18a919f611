import { isUtf8 } from "node:buffer";
import { Readable } from "node:stream";
import { create as contentDisposition } from "content-disposition";
import type { FastifyReply, FastifyRequest } from "fastify";
import { THUMBNAIL_TYPE } from "../../contract/routes/files.js";
import type { App } from "../../core/app.js";
import { isRasterImage } from "../../core/files/content-type.js";
import { readContent, readThumbnail, requireFile } from "../../core/files/download.js";
import { type Upload, uploadFile } from "../../core/files/upload.js";
import type { Api } from "../api.js";
import { streamedBody } from "../streamed-body.js";

/** Browsers must percent-encode a name, while curl sends its UTF-8 as it is, which Node reads as Latin-1. */
function decodeName(header: string): string {
  const bytes = Buffer.from(header, "latin1");
  const name = isUtf8(bytes) ? bytes.toString() : header;
  try {
    return decodeURIComponent(name);
  } catch {
    // A plain percent sign, as in "100%.txt".
    return name;
  }
}

function describeUpload({ headers }: FastifyRequest): Pick<Upload, "name" | "sha256"> {
  return {
    name: decodeName(String(headers["x-file-name"] ?? "")),
    sha256: headers["x-file-sha256"] as string | undefined,
  };
}

/** Sets the headers that keep an upload from acting as a page of this server. False if the client has it. */
function offer(reply: FastifyReply, type: string, name: string, version: string): boolean {
  const etag = `"${version}"`;
  reply.headers({
    "content-type": type,
    "content-disposition": contentDisposition(name, { type: isRasterImage(type) ? "inline" : "attachment" }),
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
    // A cached copy is checked on each use, so it ends with the caller's access.
    "cache-control": "private, no-cache",
    etag,
  });
  return !reply.request.headers["if-none-match"]?.includes(etag);
}

export function serveFileRoutes(api: Api, app: App): void {
  for (const root of ["agent", "me"] as const) {
    const files = `/${root}/chats/{chat_id}/files` as const;
    api.on(`PUT ${files}`, async ({ caller, params, request, reply }) => {
      const upload = { ...describeUpload(request), ...streamedBody(request, reply, api.abandonment(reply)) };
      return { data: await uploadFile(app, caller, params.chat_id, upload) };
    });
    api.on(`GET ${files}/{file_id}`, async ({ caller, params, request, reply }) => {
      const file = await requireFile(app, caller, params.chat_id, params.file_id);
      if (!offer(reply, file.content_type, file.name, file.sha256)) return reply.code(304).send();
      reply.header("content-length", file.bytes);
      const content = request.method === "HEAD" ? [] : readContent(app, caller, file);
      return Readable.from(content, { objectMode: false, signal: api.abandonment(reply) });
    });
    api.on(`GET ${files}/{file_id}/thumbnail`, async ({ caller, params, reply }) => {
      const file = await requireFile(app, caller, params.chat_id, params.file_id);
      const thumbnail = await readThumbnail(app, file);
      const isWanted = offer(reply, THUMBNAIL_TYPE, `${file.name}.webp`, `thumbnail-${file.sha256}`);
      return isWanted ? thumbnail : reply.code(304).send();
    });
  }
}
