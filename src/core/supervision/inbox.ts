import type { InboxItem } from "../../contract/inbox.js";
import { limits } from "../../contract/limits.js";
import type { SentMessage } from "../../contract/messages.js";
import type { InboxQuery } from "../../contract/routes/supervision.js";
import type { Session } from "../../store/engine.js";
import type { App } from "../app.js";
import { conflict, notFound } from "../errors.js";
import { requireActor } from "../identity/actors.js";
import { type Caller, writeAs } from "../identity/caller.js";
import { type ResolvedMention, rewriteMentions } from "../messages/mention-text.js";
import { requireFitsFrame, sentView } from "../messages/send.js";
import { type Page, paginate } from "../pagination.js";
import { requireOpen, withRoom } from "../rooms/room-writes.js";
import { activeMember } from "../rooms/roster.js";
import { pushRemoval } from "./audience.js";
import { presentItems } from "./item-views.js";
import { appendWatchedText } from "./watch.js";

function itemsOf({ db }: Session, caller: Caller) {
  return db
    .selectFrom("inbox_entries")
    .innerJoin("inbox_items", "inbox_items.id", "inbox_entries.item_id")
    .selectAll("inbox_items")
    .where("user_id", "=", caller.id);
}

export async function listInbox(app: App, caller: Caller, query: InboxQuery): Promise<Page<InboxItem>> {
  let items = itemsOf(app.reader, caller).where("dismissed", "=", 0);
  if (query.kind) items = items.where("kind", "=", query.kind);
  if (query.chat_room_id) items = items.where("inbox_items.room_id", "=", query.chat_room_id);
  const page = await paginate(items, { keys: { item_id: "string" }, order: "desc" }, query, limits.page_size);
  return { data: await presentItems(app.reader, page.data), metadata: page.metadata };
}

export async function readItem(app: App, caller: Caller, id: string): Promise<InboxItem> {
  const [item] = await presentItems(
    app.reader,
    await itemsOf(app.reader, caller).where("item_id", "=", id).execute(),
  );
  if (!item) throw notFound("Inbox item");
  return item;
}

export function dismissItem(app: App, caller: Caller, id: string): Promise<void> {
  return writeAs(app, caller, async (tx) => {
    const key = { item_id: id, user_id: caller.id };
    const entry = await tx.db
      .selectFrom("inbox_entries")
      .selectAll()
      .where((eb) => eb.and(key))
      .executeTakeFirst();
    if (!entry) throw notFound("Inbox item");
    await tx.db
      .updateTable("inbox_entries")
      .set({ dismissed: 1 })
      .where((eb) => eb.and(key))
      .execute();
    pushRemoval(tx, entry);
  });
}

/** Having the item is the right to answer it, so an owner can answer their agent in a room they are not in. */
export function answerItem(app: App, caller: Caller, id: string, text: string): Promise<SentMessage> {
  return writeAs(app, caller, async (tx) => {
    const item = await itemsOf(tx, caller).where("item_id", "=", id).executeTakeFirst();
    if (!item) throw notFound("Inbox item");
    if (item.kind !== "attention") throw conflict("Only an attention item can be answered.");
    const person = await requireActor(tx, caller.id);
    return withRoom(app, tx, { roomId: item.room_id }, (ledger, room) => {
      const agent = activeMember(room.roster, item.agent_id as string);
      if (!agent) throw conflict("The agent that asked is no longer in the room.");
      requireOpen(room);
      const mentions: ResolvedMention[] = [{ member: agent, kind: "mention" }];
      const { content } = rewriteMentions(text, room.roster, mentions);
      requireFitsFrame(content);
      const { id, held } = appendWatchedText(ledger, room, person, {
        content,
        mentions,
        metadata: { resolves: item.subject },
      });
      return sentView(id, mentions, [], held);
    });
  });
}
