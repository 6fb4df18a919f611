import { setTimeout as delay } from "node:timers/promises";
import type { Unread } from "../../contract/unread.js";
import { type App, perApp } from "../app.js";
import { SetMap } from "../collections.js";
import type { BusEvent } from "../events.js";
import { roomGrownBy } from "../rooms/follow-rooms.js";
import { roomIdsOf } from "../rooms/seat.js";
import { countUnread } from "./unread.js";

/** However busy a person's rooms are, they are counted no more often than this. */
const PAUSE_MS = 250;

/** A send costs one lookup here, unless someone in its room is watching on this node. */
const watchesOf = perApp((app) => {
  const byRoom = new SetMap<string, UnreadWatch>();
  const byUser = new SetMap<string, UnreadWatch>();

  function touch(roomId: string): void {
    for (const watch of byRoom.get(roomId)) watch.touch(roomId);
  }

  app.events.listen((event: BusEvent) => {
    const grown = roomGrownBy(event);
    if (grown) touch(grown);
    else if (event.kind === "read") for (const watch of byUser.get(event.actorId)) watch.touch(event.roomId);
    else if (event.kind === "left") for (const watch of byUser.get(event.actorId)) watch.drop(event.roomId);
    else if (event.kind === "push" && event.event === "message_deleted") touch(idIn(event.topic));
    else if (event.kind === "push" && event.event === "room_added" && event.users) {
      const { id } = event.users as { id: string };
      for (const watch of byUser.get(idIn(event.topic))) {
        watch.follow(id);
        watch.touch(id);
      }
    }
  });
  return { byRoom, byUser };
});

const idIn = (topic: string): string => topic.slice(topic.indexOf(":") + 1);

export interface UnreadListener {
  changed(entry: Unread): void;
  /** A change was lost, and no more will come. */
  failed(error: unknown): void;
}

/** Reports a room's counts afresh whenever they may have changed, for all of one person's rooms. */
export class UnreadWatch {
  readonly #rooms = new Set<string>();
  readonly #stale = new Set<string>();
  #isCounting = false;
  #isStopped = false;

  constructor(
    readonly app: App,
    readonly userId: string,
    readonly listener: UnreadListener,
  ) {}

  async start(): Promise<void> {
    if (this.#isStopped) return;
    // Before the read, so that a room added meanwhile is heard of.
    watchesOf(this.app).byUser.add(this.userId, this);
    for (const roomId of await roomIdsOf(this.app.reader, this.userId)) this.follow(roomId);
  }

  stop(): void {
    this.#isStopped = true;
    watchesOf(this.app).byUser.delete(this.userId, this);
    for (const roomId of this.#rooms) this.drop(roomId);
  }

  follow(roomId: string): void {
    if (this.#isStopped) return;
    this.#rooms.add(roomId);
    watchesOf(this.app).byRoom.add(roomId, this);
  }

  drop(roomId: string): void {
    this.#rooms.delete(roomId);
    this.#stale.delete(roomId);
    watchesOf(this.app).byRoom.delete(roomId, this);
  }

  touch(roomId: string): void {
    this.#stale.add(roomId);
    if (this.#isCounting) return;
    this.#isCounting = true;
    this.#recount().catch((error) => this.#isStopped || this.listener.failed(error));
  }

  async #recount(): Promise<void> {
    // Lets the rest of this commit's events arrive, and its frames leave.
    await delay(0);
    while (this.#stale.size > 0) {
      const roomIds = [...this.#stale];
      this.#stale.clear();
      for (const entry of await countUnread(this.app, this.userId, roomIds)) {
        if (this.#rooms.has(entry.chat_room_id)) this.listener.changed(entry);
      }
      await delay(PAUSE_MS, undefined, { ref: false });
    }
    this.#isCounting = false;
  }
}
