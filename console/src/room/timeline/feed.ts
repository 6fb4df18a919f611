import { type HistoryRow, NotFoundError } from "bandstand/client";
import { createStore } from "zustand";
import type { HistoryQuery } from "#contract/routes/messages";
import { client } from "../../data/client";

export type Change = { created: HistoryRow } | { updated: HistoryRow } | { deleted: string };

export interface FeedState {
  /** A stretch of the room with no gap, oldest first. */
  rows: HistoryRow[];
  hasOlder: boolean;
  hasNewer: boolean;
  /** Counts the times that the stretch was replaced by an unrelated one; 0 before the first. */
  epoch: number;
  /** The row that this epoch opens on, if not the latest. */
  target?: string | undefined;
  /** Whether the last change came from the socket, rather than from paging. */
  isLive: boolean;
  isLoading: boolean;
  /** Whether events were missed that no read has made up for yet. */
  isStale?: boolean;
  error?: unknown;
}

const PAGE = 100;
const BATCH_MS = 25;
/** A tab left on a busy room overnight must not grow without end. */
const MOST_ROWS = 3000;

/** The part of a room's history that is in memory, kept true by paging and by the socket's events. */
export class RoomFeed {
  readonly store = createStore<FeedState>(() => ({
    rows: [],
    hasOlder: false,
    hasNewer: false,
    epoch: 0,
    isLive: false,
    isLoading: false,
  }));
  /** The row that the reader has scrolled back to. Without one, they are following the latest. */
  readingAt: string | undefined;
  readonly #roomId: string;
  readonly #type: HistoryQuery["message_type"];
  #changes: Change[] = [];
  #loads = Promise.resolve();

  constructor(roomId: string, onlyType?: HistoryQuery["message_type"]) {
    this.#roomId = roomId;
    this.#type = onlyType;
  }

  receive(change: Change): void {
    if (this.#changes.push(change) === 1) setTimeout(() => this.#applyChanges(), BATCH_MS);
  }

  /** Opens on the latest rows, or around one. Resolves to false if that row is gone. */
  async open(target?: string): Promise<boolean> {
    let found = true;
    await this.#load(async ({ epoch }) => {
      const around = target ? await this.#around(target) : undefined;
      found = !target || around !== undefined;
      const stretch = around ?? (await this.#latest());
      this.readingAt = around && target;
      return { ...stretch, epoch: epoch + 1, target: around && target };
    });
    return found;
  }

  /** After a gap in the socket's events: reads again what the reader is looking at. */
  resync(): Promise<void> {
    this.store.setState({ isStale: true });
    return this.#load(async ({ epoch }) => {
      const { readingAt } = this;
      const around = readingAt ? await this.#around(readingAt) : undefined;
      if (around) return { ...around, isStale: false };
      const latest = { ...(await this.#latest()), isStale: false };
      // A new epoch draws every line anew, which would close what the reader has open.
      if (epoch > 0 && !readingAt) return latest;
      this.readingAt = undefined;
      return { ...latest, epoch: epoch + 1, target: undefined };
    });
  }

  loadOlder(): Promise<void> {
    return this.#load(async ({ rows }) => {
      const page = await this.#page("desc", rows[0]?.id);
      return { rows: [...page.rows.filter(({ id }) => id !== rows[0]?.id), ...rows], hasOlder: page.hasMore };
    });
  }

  loadNewer(): Promise<void> {
    return this.#load(async ({ rows }) => {
      const lastId = rows.at(-1)?.id;
      const page = await this.#page("asc", lastId);
      return { rows: [...rows, ...page.rows.filter(({ id }) => id !== lastId)], hasNewer: page.hasMore };
    });
  }

  /** Loads run one at a time, and changes wait for them, since a page may be older than a change. */
  #load(next: (state: FeedState) => Promise<Partial<FeedState>>): Promise<void> {
    this.#loads = this.#loads.then(async () => {
      this.store.setState({ isLoading: true, error: undefined });
      const outcome = await next(this.store.getState()).catch((error: unknown) => ({ error }));
      this.store.setState({ ...outcome, isLoading: false, isLive: false });
      setTimeout(() => this.#applyChanges(), BATCH_MS);
    });
    return this.#loads;
  }

  async #page(order: "asc" | "desc", from?: string): Promise<{ rows: HistoryRow[]; hasMore: boolean }> {
    const { data, metadata } = await client.request("GET /me/chats/{chat_id}/messages", {
      params: { chat_id: this.#roomId },
      query: { include: "system", message_type: this.#type, sort_order: order, limit: PAGE, from },
    });
    return { rows: order === "asc" ? data : data.reverse(), hasMore: metadata.has_more };
  }

  async #latest(): Promise<Partial<FeedState>> {
    const { rows, hasMore } = await this.#page("desc");
    return { rows, hasOlder: hasMore, hasNewer: false };
  }

  async #around(id: string): Promise<Partial<FeedState> | undefined> {
    try {
      const [before, after] = await Promise.all([this.#page("desc", id), this.#page("asc", id)]);
      const rows = [...before.rows.filter((row) => row.id !== id), ...after.rows];
      return { rows, hasOlder: before.hasMore, hasNewer: after.hasMore };
    } catch (error) {
      if (error instanceof NotFoundError) return undefined;
      throw error;
    }
  }

  #applyChanges(): void {
    const state = this.store.getState();
    if (state.isLoading || this.#changes.length === 0) return;
    const byId = new Map(state.rows.map((row) => [row.id, row]));
    const newest = state.rows.at(-1)?.inserted_at ?? "";
    for (const change of this.#changes.splice(0)) {
      if ("deleted" in change) byId.delete(change.deleted);
      else if ("updated" in change) {
        if (byId.has(change.updated.id)) byId.set(change.updated.id, change.updated);
      } else {
        const row = change.created;
        const isWanted = !this.#type || row.message_type === this.#type;
        if (isWanted && !state.hasNewer && row.inserted_at > newest) byId.set(row.id, row);
      }
    }
    const rows = [...byId.values()];
    const hasOutgrown = rows.length > Math.max(MOST_ROWS, state.rows.length);
    if (!hasOutgrown) this.store.setState({ rows, isLive: true });
    else if (this.readingAt) this.store.setState({ rows, hasNewer: true, isLive: false });
    else this.store.setState({ rows: rows.slice(-MOST_ROWS), hasOlder: true, isLive: true });
  }
}
