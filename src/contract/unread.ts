import { z } from "zod";
import { Count, Id, Timestamp } from "./fields.js";

/** Counts stop here, so show it as "99+". */
export const UNREAD_CAP = 100;

const Capped = Count.max(UNREAD_CAP);

export const Unread = z
  .object({
    chat_room_id: Id,
    unread_count: Capped.describe("Text from others after the read marker. Events do not count."),
    mention_count: Capped.describe("Unread text that mentions the person."),
    read_at: Timestamp.describe("The read marker: rows with a later `inserted_at` are unread."),
    last_message_at: Timestamp.nullable(),
  })
  .meta({ id: "Unread" });
export type Unread = z.infer<typeof Unread>;
