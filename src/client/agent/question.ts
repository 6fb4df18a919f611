import type { HistoryRow, Message, NewEvent } from "../../contract/messages.js";
import { BandstandError, NotFoundError, TurnAbortedError } from "../errors.js";
import { readable, statusOf, wakes } from "./reading.js";
import { earlierPost, type RoomApi } from "./room-api.js";
import type { Answer, AskOptions } from "./types.js";

const WITHDRAW_MS = 5000;

export interface Asking {
  /** Its signal ends the wait. */
  room: RoomApi;
  /** The mention whose turn asks. */
  mention: Message;
  attempt: number;
  /** The same in each run of the turn. */
  key: string;
  /** Resolves when a mention next arrives in the room, or rejects when the wait is over. */
  news(): Promise<void>;
}

/** A question to people. Answers are read from the room, so one that came while the agent was down is found. */
export class Question {
  /** Oldest first. There are several if it had to be asked again. */
  readonly #ids: string[] = [];
  #posts = 0;
  /** The last row that was looked at. */
  #readUpTo: string | undefined;
  /** Repeats the post under way, which may have arrived even if the wait ends before its id is known. */
  #repeatPost: ((room: RoomApi) => Promise<string>) | undefined;

  constructor(
    readonly asking: Asking,
    readonly content: string,
    readonly options: AskOptions,
  ) {}

  async answer(): Promise<Answer> {
    try {
      await this.#post();
      for (;;) {
        const news = this.asking.news();
        news.catch(() => {});
        const found = await this.#look();
        if (found) return found;
        await news;
      }
    } catch (error) {
      // A rerun asks again, and takes the open question over.
      const comesBack = error instanceof TurnAbortedError && ["stop", "shutdown"].includes(error.kind);
      if (!comesBack) await this.#withdraw(this.#repeatPost ?? (() => this.#ids.at(-1)));
      throw error;
    }
  }

  async #post(): Promise<void> {
    const { room, key, attempt } = this.asking;
    const { kind = "question", choices, metadata } = this.options;
    const event: NewEvent = {
      message_type: "attention",
      content: this.content,
      metadata: { ...metadata, kind, blocking: true, choices },
    };
    // A rerun goes through the posts of the runs before it, and takes over the first that still holds.
    for (;;) {
      room.signal.throwIfAborted();
      const ownKey = `${key}:${this.#posts++}`;
      this.#repeatPost = (api) => api.postEvent(event, ownKey);
      try {
        const id = await this.#repeatPost(room);
        if (attempt > 1 && !(await this.#stands(id))) continue;
        this.#repeatPost = undefined;
        this.#ids.push(id);
        return;
      } catch (error) {
        const earlier = earlierPost(error);
        if (!earlier) throw error;
        // An earlier run asked something else here, and the answer to that is no answer to this.
        await this.#withdraw(() => earlier);
      }
    }
  }

  /** Whether a question that an earlier run may have posted was neither withdrawn nor deleted. */
  async #stands(id: string): Promise<boolean> {
    const rows = await this.#rowsAfter(id);
    return (
      rows?.every(({ metadata }) => metadata.resolves !== id || metadata.resolution !== "withdrawn") ?? false
    );
  }

  async #look(): Promise<Answer | undefined> {
    const { room, mention } = this.asking;
    const { from, choices } = this.options;
    for (const message of await this.#unreadRows()) {
      this.#readUpTo = message.id;
      if (message.message_type !== "text") continue;
      const { resolves, retry_of } = message.metadata;
      const answer = this.#read(message);
      const namesIt = resolves !== undefined && this.#ids.includes(resolves);
      const isFromAsked = message.sender_type === "User" && message.sender_id === (from ?? mention.sender_id);
      // Anyone in the room can have an earlier mention sent again, in its first sender's name.
      const isPlainAnswer =
        !resolves && !retry_of && isFromAsked && (!choices || answer.choice !== undefined);
      if (!namesIt && !isPlainAnswer) continue;

      if (statusOf(message, room.me.id) !== "processed" && (await room.openAttempt(message.id)))
        await room.closeAttempt(message.id);
      if (from === undefined || message.sender_id === from) {
        if (resolves !== this.#ids.at(-1)) await this.#resolve(room, this.#ids.at(-1) as string, "answered");
        return answer;
      }
      // The wrong person's answer has closed the item, and the right one must still see it.
      if (resolves === this.#ids.at(-1)) await this.#post();
    }
    return undefined;
  }

  /** A wait can last all night, so the mentions that queue behind it are read once. */
  async #unreadRows(): Promise<HistoryRow[]> {
    const first = this.#ids[0] as string;
    const goesOn = this.#readUpTo && (await this.asking.room.row(first));
    const rows =
      (goesOn && (await this.#rowsAfter(this.#readUpTo as string))) || (await this.#rowsAfter(first));
    if (!rows) throw new BandstandError("The question was deleted.");
    return rows;
  }

  #read(message: Message): Answer {
    const answer = readable(this.asking.room, message);
    const said = answer.text.trim().toLowerCase();
    const choice = this.options.choices?.find((each) =>
      ["", ".", "!"].some((ending) => said === each.toLowerCase() + ending),
    );
    return { ...answer, choice };
  }

  /** The mentions and attention events after a question, oldest first, or nothing if it was deleted. */
  async #rowsAfter(id: string): Promise<HistoryRow[] | undefined> {
    const { room } = this.asking;
    const rows: HistoryRow[] = [];
    try {
      for await (const row of room.context("asc", id)) {
        const counts =
          row.message_type === "text" ? wakes(row, room.me.id) : row.message_type === "attention";
        if (counts && row.id !== id) rows.push(row);
      }
    } catch (error) {
      if (error instanceof NotFoundError) return undefined;
      throw error;
    }
    return rows;
  }

  async #withdraw(findId: (room: RoomApi) => Promise<string> | string | undefined): Promise<void> {
    const room = this.asking.room.until(AbortSignal.timeout(WITHDRAW_MS));
    try {
      const id = await findId(room);
      if (id) await this.#resolve(room, id, "withdrawn");
    } catch {
      // A person can still dismiss the item.
    }
  }

  async #resolve(room: RoomApi, id: string, resolution: string): Promise<void> {
    const metadata = { kind: this.options.kind ?? "question", resolves: id, resolution };
    const event: NewEvent = {
      message_type: "attention",
      content: `The question was ${resolution}.`,
      metadata,
    };
    await room.postEvent(event, `${id}:${resolution}`);
  }
}
