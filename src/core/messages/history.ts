import { sql } from "kysely";
import { type HistoryRow, MessageType, PostedEventType } from "../../contract/messages.js";
import type { ContextQuery, HistoryQuery } from "../../contract/routes/messages.js";
import type { Session } from "../../store/engine.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { microsFromIso } from "../clock.js";
import { ALL_LANES } from "../deliveries/lanes.js";
import { invalid, notFound } from "../errors.js";
import { findActor } from "../identity/actors.js";
import type { Caller } from "../identity/caller.js";
import type { Page } from "../pagination.js";
import { settingsOf } from "../rooms/room-settings.js";
import { readRoster } from "../rooms/roster.js";
import { findSeat, requireSeat, type Seat } from "../rooms/seat.js";
import { requireStanding } from "../supervision/oversight.js";
import type { Selection, Source } from "./log-reader.js";
import { presentRows, readRows } from "./message-views.js";
import { pageOfLog, type RoomLog } from "./room-log.js";
import { loadMessages, type StoredMessage } from "./stored-message.js";
import { QUEUE_STATES, series } from "./tallies.js";

const CONTEXT_PAGE_SIZE = 50;
const POSTED_TYPES: MessageType[] = ["text", ...PostedEventType.options];

function rowsOf({ db }: Session, roomId: string) {
  return db.selectFrom("messages").select("seq").where("room_id", "=", roomId);
}

async function requireRow(app: App, roomId: string, id: string): Promise<StoredMessage> {
  const [message] = await loadMessages(app.reader, [id]);
  if (message?.row.room_id !== roomId) throw notFound("Message");
  return message;
}

function startAt(log: RoomLog, { row: { seq } }: StoredMessage): void {
  if (log.order === "asc") log.after = Math.max(log.after ?? -1, seq - 1);
  else log.before = seq + 1;
}

export async function readHistory(
  app: App,
  caller: Caller,
  roomId: string,
  query: HistoryQuery,
): Promise<Page<HistoryRow>> {
  const seat = await requireSeat(app.reader, caller.id, roomId);
  if (query.since && query.cursor) throw invalid("/since", "cannot be combined with a cursor");
  const usualTypes = query.include ? MessageType.options : POSTED_TYPES;
  const types = query.message_type ? [query.message_type] : usualTypes;
  const rows = rowsOf(app.reader, roomId).where("type", "in", types);

  const log: RoomLog = {
    sources: [rows as Source],
    series: types.map(series.type),
    order: query.sort_order ?? "desc",
  };
  if (query.since) log.after = microsFromIso(query.since);
  if (query.from) startAt(log, await requireRow(app, roomId, query.from));
  return pageOfLog(app, seat, log, query);
}

/** From outside a room with no person in it, an owner reads what their agents posted, such as a whole question. */
export async function readRow(app: App, caller: Caller, roomId: string, id: string): Promise<HistoryRow> {
  const seat = await findSeat(app.reader, caller.id, roomId);
  const agents = seat ? [] : requireStanding(await readRoster(app.reader, roomId), caller).seats;
  const message = await requireRow(app, roomId, id);
  const { seq, sender_id } = message.row;
  if (seat ? seq > seat.seq : !agents.some((agent) => agent.id === sender_id)) throw notFound("Message");
  return (await presentRows(app, app.reader, [message]))[0] as HistoryRow;
}

/** What an agent may read, for one row. `contextSources` says the same for a whole room. */
export function agentMayRead(
  agentId: string,
  room: Pick<RoomRow, "settings">,
  message: StoredMessage,
): boolean {
  const { row, deliveries } = message;
  if (row.sender_id === agentId || row.pinned_at !== null) return true;
  if (row.type === "text" && settingsOf(room).open_transcript) return true;
  return deliveries.some((delivery) => delivery.agent_id === agentId);
}

export function requireReadable(
  agentId: string,
  room: Pick<RoomRow, "settings">,
  message: StoredMessage,
): void {
  if (!agentMayRead(agentId, room, message)) throw notFound("Message");
}

function contextSources(session: Session, agentId: string, seat: Seat): Selection {
  const rows = rowsOf(session, seat.room_id);
  const own = rows.where("sender_type", "=", sql.lit("Agent")).where("sender_id", "=", agentId);
  // The server's record of the agent joining carries the agent as its sender, but is not something it sent.
  const sent = own.where("type", "<>", sql.lit("participant"));
  if (settingsOf(seat).open_transcript) {
    return {
      sources: [rows.where("type", "=", "text") as Source, sent.where("type", "<>", "text") as Source],
      series: [series.type("text"), series.eventsBy(agentId)],
    };
  }
  const deliveries = session.db
    .selectFrom("deliveries")
    .select("deliveries.seq")
    .where("agent_id", "=", agentId);
  const pinnedForOthers = rows
    .where("pinned_at", "is not", null)
    .where("sender_id", "<>", agentId)
    .where((eb) => eb.not(eb.exists(deliveries.where("message_id", "=", sql.ref<string>("messages.id")))));
  const mentions = ALL_LANES.map((lane) => deliveries.where("room_id", "=", seat.room_id).where(lane));
  const queued = QUEUE_STATES.map((state) => series.queue(agentId, state));
  return {
    sources: [sent, ...mentions] as Source[],
    series: [series.textBy(agentId), series.eventsBy(agentId), ...queued],
    untallied: pinnedForOthers as Source,
  };
}

/** A room as one agent sees it. People in the room may look through any of its agents' eyes. */
export async function readContext(
  app: App,
  caller: Caller,
  roomId: string,
  agentId: string,
  query: ContextQuery,
): Promise<Page<HistoryRow>> {
  const seat = await requireSeat(app.reader, caller.id, roomId);
  if (agentId !== caller.id) {
    const isAgent = (await findActor(app.reader, agentId))?.type === "Agent";
    if (!isAgent || !(await findSeat(app.reader, agentId, roomId))) throw notFound("Agent");
  }
  const sources = contextSources(app.reader, agentId, seat);
  const log: RoomLog = { ...sources, order: query.sort_order ?? "asc", defaultSize: CONTEXT_PAGE_SIZE };
  if (query.from) {
    const first = await requireRow(app, roomId, query.from);
    requireReadable(agentId, seat, first);
    startAt(log, first);
  }
  return pageOfLog(app, seat, log, query);
}

export async function readPins(app: App, caller: Caller, roomId: string): Promise<HistoryRow[]> {
  const { seq } = await requireSeat(app.reader, caller.id, roomId);
  const pins = rowsOf(app.reader, roomId).where("pinned_at", "is not", null).where("seq", "<=", seq);
  const rows = await pins.select("id").orderBy("seq").execute();
  return readRows(
    app,
    rows.map(({ id }) => id),
  );
}
