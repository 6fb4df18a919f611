import { defineChannels } from "../channel.js";
import { Unread } from "../unread.js";

export const unreadChannels = defineChannels({
  user_unread: {
    summary: "The unread counts of all of a person's rooms",
    scope: "user",
    events: {
      unread_changed: {
        summary: "A room's counts or last activity changed. Changes in quick succession come as one",
        users: Unread,
      },
    },
  },
});
