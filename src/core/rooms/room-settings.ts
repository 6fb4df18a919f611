import { RoomSettings, type RoomSettingsChanges } from "../../contract/room-settings.js";
import type { RoomRow } from "../../store/tables/rooms.js";

const defaults = RoomSettings.parse({});

export function settingsOf(room: Pick<RoomRow, "settings">): RoomSettings {
  return room.settings === "{}" ? defaults : { ...defaults, ...JSON.parse(room.settings) };
}

export function changeSettings(room: RoomRow, changes: RoomSettingsChanges): void {
  room.settings = JSON.stringify({ ...JSON.parse(room.settings), ...changes });
}
