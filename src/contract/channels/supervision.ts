import { defineChannels } from "../channel.js";
import { Deleted, Id } from "../fields.js";
import { InboxItem } from "../inbox.js";
import { RoomSettings } from "../room-settings.js";

export const supervisionChannels = defineChannels({
  user_inbox: {
    summary: "What needs a person, across rooms",
    scope: "user",
    events: {
      item_added: { summary: "Something needs you", users: InboxItem },
      item_updated: { summary: "An item's cause or details changed", users: InboxItem },
      item_removed: {
        summary: "An item closed, was dismissed, or is no longer yours to see",
        users: Deleted.extend({ chat_room_id: Id }),
      },
    },
  },
  room_settings: {
    summary: "A room's settings",
    scope: "room",
    events: { settings_changed: { summary: "All settings, after a change", users: RoomSettings } },
  },
});
