import type { InboxItem, InboxKind, StallCause } from "../../contract/inbox.js";
import type { SaveTarget, Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { InboxItemRow } from "../../store/tables/supervision.js";
import type { Tx } from "../app.js";
import { byId } from "../collections.js";
import { newId } from "../ids.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { distribute, entriesOf, pushRemoval } from "./audience.js";
import { guardOf } from "./guard-state.js";
import { presentItems } from "./item-views.js";
import { queueWebhook } from "./webhook.js";

/** A cause for an inbox item that holds now. */
export interface Finding {
  kind: InboxKind;
  subject: string;
  since: number;
  /** The agents that may read what the item shows; null for all in the room. */
  readers: string[] | null;
  agentId?: string;
  messageId?: string;
  cause?: StallCause;
  details?: object;
}

const CHANGING_COLUMNS = ["agent_id", "message_id", "cause", "readers", "details", "since"] as const;
const itemTarget: SaveTarget<"inbox_items"> = {
  table: "inbox_items",
  onConflict: { key: ["id"], update: CHANGING_COLUMNS },
};

const itemsOfRoom = prepare<{ roomId: string }>()((db, { roomId }) =>
  db.selectFrom("inbox_items").selectAll().where("room_id", "=", roomId).orderBy("id"),
);

export function readItems(session: Session, roomId: string): Promise<InboxItemRow[]> {
  return session.run(itemsOfRoom, { roomId });
}

export async function closeItems(tx: Tx, items: readonly InboxItemRow[]): Promise<void> {
  if (items.length === 0) return;
  const ids = items.map(({ id }) => id);
  for (const entry of await entriesOf(tx, items)) pushRemoval(tx, entry);
  await tx.db.deleteFrom("inbox_entries").where(tx.dialect.oneOf("item_id", ids)).execute();
  await tx.db.deleteFrom("inbox_items").where(tx.dialect.oneOf("id", ids)).execute();
}

function changingColumns(
  finding: Finding,
  before?: InboxItemRow,
): Pick<InboxItemRow, (typeof CHANGING_COLUMNS)[number]> {
  return {
    agent_id: finding.agentId ?? null,
    message_id: finding.messageId ?? null,
    cause: finding.cause ?? null,
    readers: JSON.stringify(finding.readers),
    details: JSON.stringify(finding.details ?? {}),
    since: Math.min(finding.since, before?.since ?? Infinity),
  };
}

function differs(finding: Finding, before: InboxItemRow): boolean {
  const columns = changingColumns(finding, before);
  return CHANGING_COLUMNS.some((column) => columns[column] !== before[column]);
}

/** Presents the items together, and only if someone must be shown one. */
function lazyViews(tx: Tx, items: readonly InboxItemRow[]): (item: InboxItemRow) => Promise<InboxItem> {
  let views: Map<string, InboxItem> | undefined;
  return async ({ id }) => {
    views ??= byId(await presentItems(tx, items));
    return views.get(id) as InboxItem;
  };
}

const keyOf = ({ kind, subject }: Pick<Finding, "kind" | "subject">): string => `${kind} ${subject}`;

export function areInLine(current: readonly InboxItemRow[], findings: readonly Finding[]): boolean {
  const items = new Map(current.map((item) => [keyOf(item), item]));
  const isStored = (finding: Finding): boolean => {
    const item = items.get(keyOf(finding));
    return item !== undefined && !differs(finding, item);
  };
  return current.length === findings.length && findings.every(isStored);
}

/** Opens, updates and closes items until `current` matches `findings`. */
export async function syncItems(
  ledger: Ledger,
  room: OpenRoom,
  current: readonly InboxItemRow[],
  findings: readonly Finding[],
): Promise<void> {
  const { app, tx } = ledger;
  const unmatched = new Map(current.map((item) => [keyOf(item), item]));
  const opened: InboxItemRow[] = [];
  const changed = new Set<InboxItemRow>();
  const items = findings.map((finding) => {
    const { kind, subject } = finding;
    const before = unmatched.get(keyOf(finding));
    unmatched.delete(keyOf(finding));
    const identity = before ?? { id: newId(), room_id: room.row.id, kind, subject, inserted_at: ledger.now };
    const item = { ...identity, ...changingColumns(finding, before) };
    if (!before) opened.push(item);
    else if (differs(finding, before)) changed.add(item);
    return item;
  });
  await closeItems(tx, [...unmatched.values()]);
  await tx.saveMany(itemTarget, [...opened, ...changed]);
  const viewOf = lazyViews(tx, items);
  await distribute(tx, room, items, viewOf, changed);
  if (app.settings.webhookUrl) {
    for (const item of opened) await queueWebhook(tx, await viewOf(item), ledger.now);
  }
}

const awaitingRedistribution = new WeakSet<OpenRoom>();

/** Call when who may read a room changes, so that nobody keeps an item past the commit that ends their access. */
export function redistributeItems(ledger: Ledger, room: OpenRoom): void {
  if (!guardOf(room.row).hasItems || awaitingRedistribution.has(room)) return;
  awaitingRedistribution.add(room);
  const { tx } = ledger;
  ledger.followUp(async () => {
    const items = await readItems(tx, room.row.id);
    if (room.row.deleted_at === null) return distribute(tx, room, items, lazyViews(tx, items), new Set());
    await closeItems(tx, items);
  });
}
