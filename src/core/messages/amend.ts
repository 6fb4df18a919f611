import { limits } from "../../contract/limits.js";
import type { Message } from "../../contract/messages.js";
import type { MessageRow } from "../../store/tables/rooms.js";
import type { App, Tx } from "../app.js";
import { forbidden, invalid } from "../errors.js";
import { pushEvent } from "../events.js";
import { detachFiles } from "../files/removal.js";
import type { Caller } from "../identity/caller.js";
import { countRows } from "../pagination.js";
import { requireMayPost, requireRole, type Visit, writeInRoom } from "../rooms/room-writes.js";
import { reviseTitle } from "../rooms/titles.js";
import { removeFromIndex, updateIndex } from "../search/indexing.js";
import { requireReadable } from "./history.js";
import { rewriteMentions } from "./mention-text.js";
import { pushUpdate, requireMessage } from "./message-updates.js";
import { requireFitsFrame } from "./send.js";
import { type StoredMessage, textMetadata } from "./stored-message.js";
import { removeFromTallies } from "./tallies.js";

function requireText(visit: Visit, id: string): StoredMessage {
  const message = requireMessage(visit, id);
  if (message.row.type !== "text") throw invalid("/id", "is an event; only text can be edited or pinned");
  return message;
}

async function saveChange(
  { ledger, room }: Visit,
  message: StoredMessage,
  change: Partial<MessageRow>,
): Promise<Message> {
  await ledger.tx.db.updateTable("messages").set(change).where("id", "=", message.row.id).execute();
  await updateIndex(ledger.tx, Object.assign(message.row, change));
  return pushUpdate(ledger, room, message);
}

export function editMessage(
  app: App,
  caller: Caller,
  roomId: string,
  id: string,
  text: string,
): Promise<Message> {
  return writeInRoom(app, caller, { roomId, messageIds: [id] }, (visit) => {
    const { ledger, room } = visit;
    const message = requireText(visit, id);
    if (message.row.sender_id !== caller.id) throw forbidden("Only its sender can edit a message.");
    requireMayPost(visit);
    const mentions = (textMetadata(message.row).mentions ?? []).flatMap(({ id, kind }) => {
      const member = room.roster.get(id);
      return member ? { member, kind } : [];
    });
    const { content } = rewriteMentions(text, room.roster, mentions);
    requireFitsFrame(content);
    reviseTitle(ledger, room, id, content);
    // `updated_at` must move past `inserted_at`, even for an edit within the same millisecond.
    const edited_at = Math.max(ledger.now, Math.floor(message.row.seq / 1000) + 1);
    return saveChange(visit, message, { content, edited_at });
  });
}

/** Removes rows from the history and from every queue. */
export async function eraseMessages(tx: Tx, ids: string[]): Promise<void> {
  const { db, dialect } = tx;
  await removeFromTallies(tx, ids);
  await removeFromIndex(tx, ids);
  await db.deleteFrom("deliveries").where(dialect.oneOf("message_id", ids)).execute();
  await detachFiles(tx, ids);
  await db.deleteFrom("messages").where(dialect.oneOf("id", ids)).execute();
}

export function deleteMessage(app: App, caller: Caller, roomId: string, id: string): Promise<void> {
  return writeInRoom(app, caller, { roomId, messageIds: [id] }, async (visit) => {
    const { ledger, room, member } = visit;
    const { row, deliveries } = requireMessage(visit, id);
    // The server's record of a join carries the participant as its sender.
    const isOwn = row.sender_id === caller.id && row.type !== "participant";
    if (!isOwn) requireRole(member, "admin", "delete another's message");
    await eraseMessages(ledger.tx, [id]);
    reviseTitle(ledger, room, id, "");
    ledger.publish(
      pushEvent("chat_room", roomId, "message_deleted", { users: { id, chat_room_id: roomId } }),
    );
    for (const { agent_id } of deliveries)
      ledger.publish({ kind: "turn_ended", agentId: agent_id, messageId: id, failed: false });
  });
}

export function setPinned(
  app: App,
  caller: Caller,
  roomId: string,
  id: string,
  pinned: boolean,
): Promise<Message> {
  return writeInRoom(app, caller, { roomId, messageIds: [id] }, async (visit) => {
    const { ledger, room, member } = visit;
    requireRole(member, "owner", "pin and unpin messages");
    const message = requireText(visit, id);
    // An agent that owns a room must not pin its way to text that it cannot read.
    if (caller.type === "Agent") requireReadable(caller.id, room.row, message);
    const pins = ledger.tx.db
      .selectFrom("messages")
      .where("room_id", "=", roomId)
      .where("pinned_at", "is not", null);
    if (pinned && (await countRows(pins.where("id", "<>", id))) >= limits.pins_per_room) {
      throw invalid("/id", `would pass the limit of ${limits.pins_per_room} pins in a room`);
    }
    return saveChange(visit, message, { pinned_at: pinned ? ledger.now : null });
  });
}
