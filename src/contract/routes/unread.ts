import { z } from "zod";
import { one } from "../envelopes.js";
import { IdInput } from "../fields.js";
import { defineRoutes } from "../route.js";
import { Unread } from "../unread.js";

export const unreadRoutes = defineRoutes({
  "GET /me/unread": {
    summary: "List the unread counts and the last activity of all your rooms",
    description: "To stay current, join `user_unread:{userId}` first and then read this list.",
    response: one(z.array(Unread)),
  },
  "PUT /me/chats/{chat_id}/read": {
    summary: "Mark a room as read",
    description: "Up to `message_id`, or else to its end. The marker never moves back.",
    body: z.object({ message_id: IdInput.nullish() }),
    response: one(Unread),
  },
});
