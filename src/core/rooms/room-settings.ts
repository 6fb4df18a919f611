import { LRUCache } from "lru-cache";
import { RoomSettings, type RoomSettingsChanges } from "../../contract/room-settings.js";
import type { RoomRow } from "../../store/tables/rooms.js";

const defaults = RoomSettings.parse({});

// Each send asks several times, and few rooms differ.
const parsed = new LRUCache<string, RoomSettings>({
  max: 1000,
  memoMethod: (json) => ({ ...defaults, ...JSON.parse(json) }),
});

export function settingsOf(room: Pick<RoomRow, "settings">): Readonly<RoomSettings> {
  return room.settings === "{}" ? defaults : parsed.memo(room.settings);
}

export function changeSettings(room: RoomRow, changes: RoomSettingsChanges): void {
  room.settings = JSON.stringify({ ...JSON.parse(room.settings), ...changes });
}
