import { MENTION_TOKEN } from "../../contract/mention-scan.js";
import { pushEvent } from "../events.js";
import { clip } from "../text.js";
import type { Ledger, OpenRoom } from "./ledger.js";
import { roomDetailsView, titleOf } from "./room-views.js";
import { activeMembers } from "./roster.js";

const AUTOMATIC_TITLE_CHARACTERS = 60;
/** Band's human-side client drops a `room_title_changed` whose title is longer. */
const PUSHED_TITLE_BYTES = 256;

/** Reaches people who list the room without having joined its topics. */
export function announceRoomUpdate(ledger: Ledger, { row, roster }: OpenRoom): void {
  for (const { id, type } of activeMembers(roster)) {
    if (type === "User")
      ledger.publish(pushEvent("user_rooms", id, "room_updated", { users: roomDetailsView(row) }));
  }
}

export function setTitle(
  ledger: Ledger,
  room: OpenRoom,
  newTitle: string | null,
  messageId: string | null = null,
): void {
  const { row } = room;
  row.titled_from = messageId;
  ledger.changedRooms.add(row);
  if (row.title === newTitle) return;
  row.title = newTitle;
  row.updated_at = ledger.now;
  const title = titleOf(row);
  const pushed = Buffer.byteLength(title) > PUSHED_TITLE_BYTES ? clip(title, PUSHED_TITLE_BYTES / 4) : title;
  ledger.publish(
    pushEvent("room_participants", row.id, "room_title_changed", { users: { id: row.id, title: pushed } }),
  );
  announceRoomUpdate(ledger, room);
}

/** Titles a room from the first line of its first text, unless someone has named it. */
export function titleFromText(ledger: Ledger, room: OpenRoom, messageId: string, content: string): void {
  if (room.row.title === null) deriveTitle(ledger, room, messageId, content);
}

/** Words that were edited out of a message, or deleted with it, must not stay in the title that it gave. */
export function reviseTitle(ledger: Ledger, room: OpenRoom, messageId: string, content: string): void {
  if (room.row.titled_from === messageId) deriveTitle(ledger, room, messageId, content);
}

function deriveTitle(ledger: Ledger, room: OpenRoom, messageId: string, content: string): void {
  const title = (content.replace(/^(?:[\s,:]|@\[\[[0-9a-f-]{36}\]\])+/i, "").split(/[\r\n]/, 1)[0] as string)
    .replace(MENTION_TOKEN, (_, id: string) => `@${room.roster.get(id.toLowerCase())?.name ?? "Unknown"}`)
    .trim();
  if (title) setTitle(ledger, room, clip(title, AUTOMATIC_TITLE_CHARACTERS), messageId);
  else setTitle(ledger, room, null);
}
