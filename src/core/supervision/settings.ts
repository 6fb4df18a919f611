import { RoomSettings, type RoomSettingsChanges } from "../../contract/room-settings.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { forbidden, notFound } from "../errors.js";
import { pushEvent } from "../events.js";
import { SYSTEM_ACTOR } from "../identity/actors.js";
import type { Caller } from "../identity/caller.js";
import { appendEvent } from "../messages/append.js";
import type { Ledger } from "../rooms/ledger.js";
import { changeSettings, settingsOf } from "../rooms/room-settings.js";
import { holdsRole } from "../rooms/room-writes.js";
import { activeMembers, readRoster } from "../rooms/roster.js";
import { liftAllLoops, mindBudget } from "./holds.js";
import { overseeRoom, requireStanding } from "./oversight.js";
import { reviewAtOnce } from "./schedule.js";

type Name = keyof RoomSettings;

/** Kept beside the settings, and left out of every reply. */
interface Provenance {
  set_by_people?: Name[];
}

const setByPeople = (room: RoomRow): Name[] => (settingsOf(room) as Provenance).set_by_people ?? [];
const settingsView = (room: Pick<RoomRow, "settings">): RoomSettings => RoomSettings.parse(settingsOf(room));

export async function readSettings(app: App, caller: Caller, roomId: string): Promise<RoomSettings> {
  const room = await app.reader.db
    .selectFrom("rooms")
    .select("settings")
    .where("id", "=", roomId)
    .executeTakeFirst();
  if (!room) throw notFound("Chat room");
  requireStanding(await readRoster(app.reader, roomId), caller);
  return settingsView(room);
}

function requireAgentMayChange(room: RoomRow, names: Name[], changes: RoomSettingsChanges): void {
  const locked = names.find((name) => setByPeople(room).includes(name));
  if (locked) throw forbidden(`A person set ${locked}, so only a person can change it.`, "set_by_person");
  if (names.includes("loop_guard") && !changes.loop_guard)
    throw forbidden("Only a person can turn off the loop guard.");
}

/** Whoever cannot read the whole room must not open it to themselves, or to their own agent. */
async function requireNoText({ tx }: Ledger, room: RoomRow): Promise<void> {
  const text = tx.db
    .selectFrom("messages")
    .select("seq")
    .where("room_id", "=", room.id)
    .where("type", "=", "text");
  if (await text.limit(1).executeTakeFirst()) {
    throw forbidden("Once a room has text, only a person in it can open its transcript.");
  }
}

export function updateSettings(
  app: App,
  caller: Caller,
  roomId: string,
  changes: RoomSettingsChanges,
): Promise<RoomSettings> {
  return overseeRoom(app, caller, roomId, async (ledger, room, { actor, isOutside }) => {
    const { row } = room;
    // Whoever runs the agent that made the room must be able to rein it in.
    const owners = activeMembers(room.roster).filter((member) => holdsRole(member, "owner"));
    if (!owners.some(({ id, owner_id }) => id === caller.id || owner_id === caller.id))
      throw forbidden("Only the room's owner can change its settings.");
    const named = Object.keys(changes) as Name[];
    const changed = named.filter((name) => changes[name] !== settingsOf(row)[name]);
    const isPerson = caller.type === "User";
    if (!isPerson) requireAgentMayChange(row, changed, changes);
    const opensTranscript = changed.includes("open_transcript") && changes.open_transcript;
    if (opensTranscript && (!isPerson || isOutside)) await requireNoText(ledger, row);

    if (changed.length > 0) {
      const values = changed.map((name) => `${name} to ${changes[name] ?? "none"}`).join(", ");
      const metadata = { action: "settings_changed", changed_by: actor.id };
      appendEvent(ledger, room, SYSTEM_ACTOR, {
        type: "system",
        content: `${actor.name} set ${values}.`,
        metadata,
      });
    }
    const provenance: Provenance = isPerson
      ? { set_by_people: [...new Set([...setByPeople(row), ...named])] }
      : {};
    mindBudget(ledger, room, () => changeSettings(row, { ...changes, ...provenance }));
    if (changes.loop_guard === false) liftAllLoops(ledger, room, actor);
    ledger.changedRooms.add(row);
    reviewAtOnce(row);
    const users = settingsView(row);
    if (changed.length > 0) ledger.publish(pushEvent("room_settings", roomId, "settings_changed", { users }));
    return users;
  });
}
