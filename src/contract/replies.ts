import { z } from "zod";

export const NoPayload = z.object({});

/** The payload of a `phx_reply`, on a topic whose join may have a response of its own. */
export function replyPayload(joinResponse?: z.ZodType): z.ZodType {
  return z.union([
    z.object({ status: z.literal("ok"), response: joinResponse?.or(NoPayload) ?? NoPayload }),
    z.object({ status: z.literal("error"), response: z.object({ reason: z.string() }) }),
  ]);
}
