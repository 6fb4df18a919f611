import { z } from "zod";
import { boundedBytes, boundedText, fitsBytes, IdInput, type JsonObject, tooLarge } from "./fields.js";
import { limits } from "./limits.js";

const Name = boundedText(limits.import_name_characters);

/** Databases and scripts also write a space for the `T`, and an offset with no colon. */
const Time = z
  .string()
  .overwrite((time) => time.replace(" ", "T").replace(/([+-]\d\d)(\d\d)$/, "$1:$2"))
  .pipe(
    z.iso.datetime({
      offset: true,
      local: true,
      error: "must be an ISO 8601 time, such as 2026-10-05T15:01:00.250Z",
    }),
  );

export const ExportedMentions = z
  .array(
    z.object({
      id: IdInput,
      name: Name.nullish(),
      handle: z.string().nullish(),
      type: z.string().nullish(),
      kind: z.string().nullish(),
    }),
  )
  .max(limits.mentions_per_message, `has more than the limit of ${limits.mentions_per_message} entries`)
  .nullish();

/** One entry of `messages` in Band's export format. */
export const ExportedRow = z.object({
  id: IdInput,
  insertedAt: Time,
  messageType: Name.min(1, "can't be blank"),
  content: boundedBytes(limits.text_encoded_bytes).nullable(),
  threadId: IdInput.nullish(),
  metadata: z
    .custom<JsonObject>((value) => typeof value === "object" && !Array.isArray(value), "must be an object")
    .refine(
      (metadata) => fitsBytes(JSON.stringify(metadata), limits.import_metadata_bytes),
      tooLarge(limits.import_metadata_bytes),
    )
    .nullish(),
  senderId: IdInput.nullable(),
  senderType: z.string().nullable(),
  senderName: Name.nullable(),
});
export type ExportedRow = z.infer<typeof ExportedRow>;
