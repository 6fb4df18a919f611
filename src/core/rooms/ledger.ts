import type { SaveTarget } from "../../store/engine.js";
import { Lookup } from "../../store/lookup.js";
import type {
  AttachmentRow,
  DeliveryRow,
  FileRow,
  IdempotencyRow,
  MessageRow,
  RoomRow,
} from "../../store/tables/rooms.js";
import type { App, Tx } from "../app.js";
import { byId } from "../collections.js";
import { saveDeliveries } from "../deliveries/save-deliveries.js";
import type { BusEvent } from "../events.js";
import { type ActorName, loadNames } from "../identity/actors.js";
import { newId } from "../ids.js";
import { actorsNamedIn, loadMessages, type StoredMessage } from "../messages/stored-message.js";
import { moveQueueTallies } from "../messages/tallies.js";
import { sealGuards } from "../supervision/guard-state.js";
import { scheduleReviews } from "../supervision/schedule.js";
import { type Retained, recall, retainedBy } from "./retained.js";
import { loadRosters, type Roster, readRoster } from "./roster.js";

export interface OpenRoom {
  readonly row: RoomRow;
  roster: Roster;
}

/** The rows that an action will read, named in advance so that one query serves a whole batch. */
export interface Needs {
  roomId: string;
  messageIds?: readonly string[];
  fileIds?: readonly string[];
  idempotencyId?: string | undefined;
}

const lockRooms = new Lookup("rooms", { lock: true });
const filesByIds = new Lookup("files");
const idempotencyByIds = new Lookup("idempotency_keys");

const roomTarget: SaveTarget<"rooms"> = {
  table: "rooms",
  onConflict: {
    key: ["id"],
    update:
      "title titled_from status seq roster_version settings guard last_message_at deleted_at updated_at".split(
        " ",
      ),
  },
};
const idempotencyTarget: SaveTarget<"idempotency_keys"> = {
  table: "idempotency_keys",
  onConflict: { key: ["id"], update: ["fingerprint", "reply", "expires_at"] },
};

/**
 * The locked rooms of one transaction, held in memory. Rules read and change them without a query, and
 * `flush` writes all changes with one statement a table. A rule must refuse before it changes anything,
 * and must list each row that it changes, because a later batch may get the same object.
 */
export class Ledger {
  readonly now: number;
  readonly rooms = new Map<string, OpenRoom>();
  readonly messages = new Map<string, StoredMessage>();
  /** Those whom `messages` name, and who are no longer in the room. */
  formerMembers = new Map<string, ActorName>();
  files = new Map<string, FileRow>();
  idempotency = new Map<string, IdempotencyRow>();

  readonly changedRooms = new Set<RoomRow>();
  readonly newMessages: MessageRow[] = [];
  readonly newAttachments: AttachmentRow[] = [];
  readonly newDeliveries: DeliveryRow[] = [];
  readonly changedDeliveries = new Set<DeliveryRow>();
  readonly newIdempotency: IdempotencyRow[] = [];
  readonly #deliveriesAsRead = new Map<DeliveryRow, DeliveryRow>();
  readonly #followUps: (() => Promise<void>)[] = [];

  private constructor(
    readonly app: App,
    readonly tx: Tx,
    readonly retained: Retained | undefined,
  ) {
    this.now = app.clock.now();
  }

  static async open(app: App, tx: Tx, needs: readonly Needs[]): Promise<Ledger> {
    const retained = retainedBy(app, tx);
    const ledger = new Ledger(app, tx, retained);
    const roomIds = recall(
      retained?.rooms,
      needs.map((need) => need.roomId),
      ledger.rooms,
    );
    const named = needs.flatMap((need) => need.messageIds ?? []);
    const fileIds = needs.flatMap((need) => need.fileIds ?? []);
    const keys = needs.flatMap((need) => need.idempotencyId ?? []);
    // Statements run in the order they are issued, so the later ones read under the rooms' locks.
    const [rooms, messages, files, idempotency] = await Promise.all([
      roomIds.length > 0 ? tx.run(lockRooms, { ids: roomIds }) : [],
      loadMessages(tx, recall(retained?.messages, named, ledger.messages)),
      fileIds.length > 0 ? tx.run(filesByIds, { ids: fileIds }) : [],
      keys.length > 0 ? tx.run(idempotencyByIds, { ids: keys }) : [],
    ]);
    const rosters = await loadRosters(app, tx, rooms);
    for (const [index, row] of rooms.entries()) {
      const room = { row, roster: rosters[index] as Roster };
      ledger.rooms.set(row.id, room);
      retained?.rooms.set(row.id, room);
    }
    for (const message of messages) ledger.messages.set(message.row.id, message);
    for (const { deliveries } of ledger.messages.values())
      for (const row of deliveries) ledger.#deliveriesAsRead.set(row, { ...row });
    const departed = messages.flatMap((message) =>
      actorsNamedIn(message).filter((id) => !ledger.rooms.get(message.row.room_id)?.roster.has(id)),
    );
    ledger.formerMembers = await loadNames(tx, departed);
    ledger.files = byId(files);
    ledger.idempotency = byId(idempotency);
    return ledger;
  }

  publish(event: BusEvent): void {
    this.tx.publish(event);
  }

  /** Queues a rare step that needs queries of its own. It runs in this transaction, after the writes. */
  followUp(step: () => Promise<void>): void {
    this.#followUps.push(step);
  }

  /** Call after writing to the room's participants. */
  async reloadRoster(room: OpenRoom): Promise<void> {
    room.row.roster_version = newId();
    this.changedRooms.add(room.row);
    room.roster = await readRoster(this.tx, room.row.id);
  }

  async flush(): Promise<void> {
    sealGuards(this);
    const changes = [...this.changedDeliveries].map((row) => ({
      row,
      before: this.#deliveriesAsRead.get(row) as DeliveryRow,
    }));
    await Promise.all([
      this.tx.saveMany(roomTarget, [...this.changedRooms]),
      scheduleReviews(this),
      this.tx.saveMany({ table: "messages" }, this.newMessages),
      this.tx.saveMany({ table: "attachments" }, this.newAttachments),
      this.tx.saveMany({ table: "deliveries" }, this.newDeliveries),
      saveDeliveries(this.tx, changes),
      this.tx.saveMany(idempotencyTarget, this.newIdempotency),
      moveQueueTallies(this.tx, this.rooms, changes),
    ]);
    for (const step of this.#followUps) await step();
  }
}
