import { setImmediate as nextTurn } from "node:timers/promises";
import type { HistoryRow } from "../../contract/messages.js";
import type { ExportFormat } from "../../contract/routes/transfer.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { iso } from "../clock.js";
import { type Caller, requireValid } from "../identity/caller.js";
import { firstChunk, rowsIn, type Size } from "../messages/chunks.js";
import { readRows } from "../messages/message-views.js";
import { titleOf } from "../rooms/room-views.js";
import { readRoom } from "../rooms/rooms.js";
import { requireSeat } from "../rooms/seat.js";
import type { Format } from "./format.js";
import { jsonFormat } from "./json-format.js";
import { markdownFormat } from "./markdown-format.js";
import { loadSourceIds } from "./stand-ins.js";

const CHUNK: Size = { rows: 100, bytes: 256 * 1024 };
const formats: Record<ExportFormat, Format> = { json: jsonFormat, markdown: markdownFormat };

export interface RoomExport {
  fileName: string;
  mediaType: string;
  /** Reads a chunk only when the one before is taken, and holds no connection in between. */
  content: AsyncIterable<string>;
}

/** The rows that the room had at the start. A caller who loses access midway gets an error, not an end. */
async function* historyOf(app: App, caller: Caller, room: RoomRow): AsyncGenerator<HistoryRow[]> {
  for (let after = 0; after < room.seq; ) {
    const chunk = await firstChunk(app.reader, { roomId: room.id, after, last: room.seq }, CHUNK);
    const ids = (await rowsIn(app.reader.db, chunk).select("id").execute()).map(({ id }) => id);
    const rows = await readRows(app, ids);
    await requireValid(app, app.reader, caller);
    await requireSeat(app.reader, caller.id, room.id);
    if (rows.length > 0) yield rows;
    after = chunk.last;
    await nextTurn();
  }
}

async function* write(app: App, caller: Caller, room: RoomRow, format: Format): AsyncGenerator<string> {
  const exported = {
    id: room.id,
    title: titleOf(room),
    exportedAt: iso(app.clock.now()),
    sourceIds: await loadSourceIds(app.reader, room.id),
  };
  yield format.head(exported);
  let separator = "";
  for await (const rows of historyOf(app, caller, room)) {
    yield separator + rows.map((row) => format.row(row, exported)).join(format.separator);
    separator = format.separator;
  }
  yield format.tail;
}

export async function exportRoom(
  app: App,
  caller: Caller,
  roomId: string,
  formatName: ExportFormat = "json",
): Promise<RoomExport> {
  const room = await readRoom(app, caller, roomId);
  const format = formats[formatName];
  const words = titleOf(room).match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["room"];
  // Sixty characters of any script fit the 255 bytes that file systems allow a name.
  const stem = [...words.join("-")].slice(0, 60).join("");
  return {
    fileName: `${stem}.${format.extension}`,
    mediaType: format.mediaType,
    content: write(app, caller, room, format),
  };
}
