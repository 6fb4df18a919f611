import { hash } from "node:crypto";
import type { z } from "zod";
import { ExportedMentions, ExportedRow } from "../../contract/export-file.js";
import { fitsBytes, type JsonObject, tooLarge } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { MessageType } from "../../contract/messages.js";
import type { MessageRow } from "../../store/tables/rooms.js";
import type { App } from "../app.js";
import { iso, microsFromIso, SECOND } from "../clock.js";
import { invalid } from "../errors.js";
import type { StoredMention } from "../messages/stored-message.js";
import { foldName, isId } from "../names.js";
import { toSnakeCase } from "./key-case.js";
import { StandIns, swapMentionTokens } from "./stand-ins.js";

/** A room's counter never goes back, so a row from the future would misdate everything sent after it. */
const CLOCK_TOLERANCE = 10 * SECOND;

function parseAt<Schema extends z.ZodType>(
  pointer: string,
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const { data, error } = schema.safeParse(input, {
    error: (issue) => {
      if (issue.code !== "invalid_type") return undefined;
      return issue.input === undefined ? "is required" : `must be of type ${issue.expected}`;
    },
  });
  const issue = error?.issues[0];
  if (issue) throw invalid([pointer, ...issue.path].join("/"), issue.message);
  return data as z.output<Schema>;
}

/** Turns a file's entries into the rows of a new room, with the time in the file as each one's `seq`. */
export class ImportedRows {
  readonly standIns: StandIns;
  #pins = 0;

  constructor(
    readonly app: App,
    readonly roomId: string,
  ) {
    this.standIns = new StandIns(app, roomId);
  }

  /** `pointer` says where the entry is in the file. */
  convert(entry: unknown, pointer: string): MessageRow {
    const source = parseAt(pointer, ExportedRow, entry);
    const senderType = source.senderType?.toLowerCase() === "user" ? "User" : "Agent";
    const row: MessageRow = {
      id: this.#localId(source.id),
      room_id: this.roomId,
      seq: this.#timeOf(source, pointer),
      type: MessageType.options.find((type) => type === foldName(source.messageType)) ?? "system",
      sender_id: this.standIns.idFor(source.senderId, source.senderName, senderType),
      sender_type: senderType,
      thread_id: source.threadId ? this.#localId(source.threadId) : null,
      edited_at: null,
      pinned_at: null,
      attachments: null,
      metadata: "",
      content: source.content ?? "",
    };
    const given = source.metadata ?? {};
    const metadata =
      row.type === "text" ? this.#fillText(row, given, pointer) : this.#eventMetadata(row, source, pointer);
    if (typeof given.resolves === "string" && isId(given.resolves)) {
      metadata.resolves = this.#localId(given.resolves.toLowerCase());
    }
    row.metadata = JSON.stringify({ ...metadata, imported: true });
    return row;
  }

  /**
   * The same file can be imported twice, so rows need new ids. Deriving them keeps references between rows
   * with no table in memory, and keeping the start keeps time-ordered ids cheap to index.
   */
  #localId(sourceId: string): string {
    const hex = hash("sha256", this.roomId + sourceId, "hex");
    return `${sourceId.slice(0, 14)}7${hex.slice(0, 3)}-8${hex.slice(3, 6)}-${hex.slice(6, 18)}`;
  }

  #timeOf({ insertedAt }: ExportedRow, pointer: string): number {
    const micros = microsFromIso(insertedAt);
    const now = this.app.clock.now();
    if (micros > 0 && micros <= (now + CLOCK_TOLERANCE) * 1000) return micros;
    throw invalid(`${pointer}/insertedAt`, `must lie between 1970 and this server's time, ${iso(now)}`);
  }

  /** What the other server knew of deliveries and delegation is kept apart, where no client acts on it. */
  #fillText(row: MessageRow, given: JsonObject, pointer: string): JsonObject {
    const { imported: _, pinned, resolves, ...original } = given;
    const standInIds = new Map<string, string>();
    const named = parseAt(`${pointer}/metadata/mentions`, ExportedMentions, given.mentions) ?? [];
    const mentions = named.map(({ id, name, handle, type, kind }): StoredMention => {
      const isAgent = type ? type === "agent" : handle?.includes("/");
      const standInId = this.standIns.idFor(id, name, isAgent ? "Agent" : "User");
      standInIds.set(id, standInId);
      return { id: standInId, kind: kind === "reference" ? kind : "mention" };
    });
    row.content = swapMentionTokens(row.content, standInIds);
    if (pinned === true) {
      if (++this.#pins > limits.pins_per_room) {
        throw invalid(pointer, `would pass the limit of ${limits.pins_per_room} pins in a room`);
      }
      row.pinned_at = this.app.clock.now();
    }
    return { mentions, status: "sent", original };
  }

  #eventMetadata(row: MessageRow, source: ExportedRow, pointer: string): JsonObject {
    if (!fitsBytes(row.content, limits.event_content_bytes)) {
      throw invalid(`${pointer}/content`, tooLarge(limits.event_content_bytes));
    }
    const metadata = toSnakeCase(source.metadata ?? {});
    if (row.type === "participant" && "participant_id" in metadata) metadata.participant_id = row.sender_id;
    if (row.type !== foldName(source.messageType)) metadata.original_type = source.messageType;
    return metadata;
  }
}
