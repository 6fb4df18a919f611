import type { Message } from "../../contract/messages.js";
import { notFound } from "../errors.js";
import { pushEvent } from "../events.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import type { Visit } from "../rooms/room-writes.js";
import { messageView } from "./message-views.js";
import type { StoredMessage } from "./stored-message.js";

/** A message or event that the ledger was opened with, and that belongs to this room. */
export function requireMessage({ ledger, room }: Visit, id: string): StoredMessage {
  const message = ledger.messages.get(id);
  if (message?.row.room_id !== room.row.id) throw notFound("Message");
  return message;
}

/** Shows people a message's new state. */
export function pushUpdate(ledger: Ledger, room: OpenRoom, message: StoredMessage): Message {
  const names = { get: (id: string) => room.roster.get(id) ?? ledger.formerMembers.get(id) };
  const users = messageView(ledger.app, message, names);
  ledger.publish(pushEvent("chat_room", room.row.id, "message_updated", { users }));
  return users;
}
