import type { InboxItem } from "../../contract/inbox.js";
import type { InboxEntryRow, InboxItemRow } from "../../store/tables/supervision.js";
import type { Tx } from "../app.js";
import { groupBy } from "../collections.js";
import { pushEvent } from "../events.js";
import type { OpenRoom } from "../rooms/ledger.js";
import { activeMembers, type Member, type Roster } from "../rooms/roster.js";

/** The agents through which a room reports to their owners, which is none while a person is in it. */
export function reportingAgents(roster: Roster): Member[] {
  const members = activeMembers(roster);
  return members.some(({ type }) => type === "User") ? [] : members;
}

function audienceOf({ row, roster }: OpenRoom, item: InboxItemRow): Set<string> {
  if (row.status === "archived") return new Set();
  const readers: string[] | null = JSON.parse(item.readers);
  const people = activeMembers(roster).filter(({ type }) => type === "User");
  const agents = reportingAgents(roster).filter(({ id }) => readers?.includes(id) ?? true);
  return new Set([...people.map(({ id }) => id), ...agents.map(({ owner_id }) => owner_id as string)]);
}

export function entriesOf({ db, dialect }: Tx, items: readonly { id: string }[]): Promise<InboxEntryRow[]> {
  const ids = items.map(({ id }) => id);
  return db.selectFrom("inbox_entries").selectAll().where(dialect.oneOf("item_id", ids)).execute();
}

export function pushRemoval(tx: Tx, { user_id, item_id, room_id, dismissed }: InboxEntryRow): void {
  const users = { id: item_id, chat_room_id: room_id };
  if (!dismissed) tx.publish(pushEvent("user_inbox", user_id, "item_removed", { users }));
}

/**
 * Gives each item to exactly those who may see it now, and tells them. `changed` names the items that
 * those who have them already must be shown again.
 */
export async function distribute(
  tx: Tx,
  room: OpenRoom,
  items: readonly InboxItemRow[],
  viewOf: (item: InboxItemRow) => Promise<InboxItem>,
  changed: ReadonlySet<InboxItemRow>,
): Promise<void> {
  if (items.length === 0) return;
  const entries = groupBy(await entriesOf(tx, items), (entry) => entry.item_id);
  const added: InboxEntryRow[] = [];
  for (const item of items) {
    const newcomers = audienceOf(room, item);
    const lost: string[] = [];
    for (const entry of entries.get(item.id) ?? []) {
      if (!newcomers.delete(entry.user_id)) {
        lost.push(entry.user_id);
        pushRemoval(tx, entry);
      } else if (changed.has(item) && !entry.dismissed) {
        tx.publish(pushEvent("user_inbox", entry.user_id, "item_updated", { users: await viewOf(item) }));
      }
    }
    if (lost.length > 0) {
      const ofItem = tx.db.deleteFrom("inbox_entries").where("item_id", "=", item.id);
      await ofItem.where(tx.dialect.oneOf("user_id", lost)).execute();
    }
    for (const user_id of newcomers) {
      added.push({ user_id, item_id: item.id, room_id: item.room_id, dismissed: 0 });
      tx.publish(pushEvent("user_inbox", user_id, "item_added", { users: await viewOf(item) }));
    }
  }
  await tx.saveMany({ table: "inbox_entries" }, added);
}
