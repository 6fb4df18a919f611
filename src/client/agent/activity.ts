import type { ActivityDetail } from "../../contract/executions.js";
import type { RoomApi } from "./room-api.js";

/** The server lets the signal lapse after 10 seconds. */
const REPEAT_MS = 3000;
/** A shorter turn is not reported: nobody would see it, and it would cost two requests. */
const FIRST_REPORT_MS = 200;

/** Keeps "working" lit during a turn. Reports go one at a time, so the last one wins; a lost one costs nothing. */
export class ActivitySignal {
  #timer = setTimeout(() => this.#beat(), FIRST_REPORT_MS);
  #isLit = false;
  #activity: ActivityDetail | undefined;
  #working = true;
  #reporting = Promise.resolve();
  #isQueued = false;

  constructor(readonly room: RoomApi) {}

  set(activity: ActivityDetail | undefined): void {
    const isSame = activity?.kind === this.#activity?.kind && activity?.name === this.#activity?.name;
    this.#activity = activity;
    if (this.#working && !isSame) this.#report();
  }

  end(): Promise<void> {
    clearTimeout(this.#timer);
    this.#working = false;
    this.#report();
    return this.#reporting;
  }

  #beat(): void {
    this.#timer = setTimeout(() => this.#beat(), REPEAT_MS);
    this.#isLit = true;
    this.#report();
  }

  #report(): void {
    if (!this.#isLit || this.#isQueued) return;
    this.#isQueued = true;
    this.#reporting = this.#reporting.then(async () => {
      this.#isQueued = false;
      await this.room.client
        .request("POST /agent/chats/{chat_id}/activity", {
          params: { chat_id: this.room.id },
          body: { working: this.#working, activity: this.#working ? this.#activity : undefined },
          signal: AbortSignal.timeout(REPEAT_MS),
          retries: 0,
        })
        .catch(() => {});
    });
  }
}
