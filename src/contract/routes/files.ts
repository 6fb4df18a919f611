import { one } from "../envelopes.js";
import { Attachment } from "../messages.js";
import { defineRoutes, onBothApis } from "../route.js";

export const THUMBNAIL_TYPE = "image/webp";

export const fileRoutes = defineRoutes({
  ...onBothApis("PUT", "/chats/{chat_id}/files", {
    summary: "Upload a file",
    description:
      "The body is the file's bytes, from which the server tells its type. Name the id in a message's `attachment_ids` within 24 hours, or the file is removed.",
    headers: {
      "X-File-Name": "Required. Percent-encode anything beyond ASCII, as UTF-8.",
      "X-File-Sha256": "The SHA-256 of the bytes, in hex. An upload that does not match is refused.",
    },
    rawBody: "application/octet-stream",
    status: 201,
    response: one(Attachment),
  }),
  ...onBothApis("GET", "/chats/{chat_id}/files/{file_id}", {
    summary: "Download a file",
    description: "For any participant. Past its `expires_at`, a file is not found.",
    rawResponse: "*/*",
  }),
  ...onBothApis("GET", "/chats/{chat_id}/files/{file_id}/thumbnail", {
    summary: "Download an image's thumbnail",
    description: "For files with `has_thumb`. It is at most 640 pixels on each side.",
    rawResponse: THUMBNAIL_TYPE,
  }),
});
