import type { CursorMetadata, ListQuery } from "../../contract/envelopes.js";
import type { JsonObject } from "../../contract/fields.js";
import type { BoardEvent, TaskActor, TaskEvent } from "../../contract/tasks.js";
import type { Session } from "../../store/engine.js";
import type { BoardHistoryRow } from "../../store/tables/tasks.js";
import { isoFromMicros } from "../clock.js";
import { cursorPage, mapPage, type Page } from "../pagination.js";
import type { Visit } from "../rooms/room-writes.js";
import type { Seat } from "../rooms/seat.js";
import { nextSeq } from "../rooms/sequence.js";
import { noteWork } from "../supervision/loop-guard.js";

export const BOARD_PAGE = { defaultSize: 50 };
const EMBEDDED_ENTRIES = 100;

export interface Entry {
  aboutId: string;
  event: BoardHistoryRow["event"];
  payload: JsonObject;
}

/** The member as JSON. A copy, so that the record outlives a rename or a deletion. */
export function signatureOf({ member: { id, type, name, handle } }: Visit): string {
  return JSON.stringify({ id, type, name, handle } satisfies TaskActor);
}

export function takeSeq({ ledger, room }: Visit): number {
  ledger.changedRooms.add(room.row);
  return nextSeq(ledger.app, room.row);
}

export function record(visit: Visit, entries: readonly Entry[]): Promise<void> {
  if (entries.length > 0) noteWork(visit.ledger, visit.room, visit.member.id);
  const rows = entries.map(({ aboutId, event, payload }) => ({
    room_id: visit.room.row.id,
    about_id: aboutId,
    seq: takeSeq(visit),
    event,
    actor: signatureOf(visit),
    payload: JSON.stringify(payload),
  }));
  return visit.ledger.tx.saveMany({ table: "board_history" }, rows);
}

/** Copies the given values into `row`, and returns `{from, to}` for each that made a difference. */
export function applyChanges<Row extends object>(
  row: Row,
  values: { [Field in keyof Row]?: Row[Field] | null },
): JsonObject {
  const changed: JsonObject = {};
  for (const [field, to] of Object.entries(values) as [keyof Row & string, never][]) {
    if (to === null || to === undefined || to === row[field]) continue;
    changed[field] = { from: row[field], to };
    row[field] = to;
  }
  return changed;
}

function entryView<View extends TaskEvent | BoardEvent>(row: BoardHistoryRow): View {
  const { event, actor, seq, payload } = row;
  return { event, actor: JSON.parse(actor), at: isoFromMicros(seq), payload: JSON.parse(payload) } as View;
}

function entriesAbout({ db }: Session, seat: Seat, aboutId: string) {
  return db
    .selectFrom("board_history")
    .selectAll()
    .where("room_id", "=", seat.room_id)
    .where("about_id", "=", aboutId)
    .where("seq", "<=", seat.seq);
}

export async function pageOfHistory(
  session: Session,
  seat: Seat,
  taskId: string,
  query: ListQuery,
): Promise<Page<TaskEvent, CursorMetadata>> {
  const entries = entriesAbout(session, seat, taskId);
  const page = await cursorPage(entries, { keys: { seq: "number" }, order: "asc" }, query, BOARD_PAGE);
  return mapPage(page, entryView<TaskEvent>);
}

export async function recentHistory<View extends TaskEvent | BoardEvent>(
  session: Session,
  seat: Seat,
  aboutId: string,
): Promise<{ history: View[]; history_truncated: boolean }> {
  const rows = await entriesAbout(session, seat, aboutId)
    .orderBy("seq", "desc")
    .limit(EMBEDDED_ENTRIES + 1)
    .execute();
  const history = rows.slice(0, EMBEDDED_ENTRIES).reverse();
  return { history: history.map(entryView<View>), history_truncated: rows.length > history.length };
}
