import type { SortOrder } from "../../contract/envelopes.js";
import type { AgentIdentity } from "../../contract/identity.js";
import type { limits } from "../../contract/limits.js";
import type { HistoryRow, Message, NewEvent, NewMessage } from "../../contract/messages.js";
import type { Participant } from "../../contract/rooms.js";
import type { Client } from "../client.js";
import { ApiError, isOutage, NotFoundError } from "../errors.js";
import { backoffMs, sleep } from "../waiting.js";
import type { OutgoingFile } from "./types.js";

/** Repeats a call for as long as the server is away or busy. The call must be harmless to repeat. */
async function persist<Result>(call: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  for (let failures = 0; ; failures++) {
    try {
      return await call();
    } catch (error) {
      if (!isOutage(error)) throw error;
      const askedMs = error instanceof ApiError ? (error.retryAfterSeconds ?? 0) * 1000 : 0;
      await sleep(askedMs + backoffMs(failures), signal);
    }
  }
}

/** The id of the post that already used the key, if that is why the server refused. */
export function earlierPost(error: unknown): string | undefined {
  const isReuse = error instanceof ApiError && error.code === "idempotency_key_reused";
  return isReuse ? error.details.original_id?.[0] : undefined;
}

const PAGE_SIZE: (typeof limits)["page_size"] = 100;

/** An agent's calls in one room. They outlast an outage, and end when `signal` aborts. */
export class RoomApi {
  constructor(
    readonly client: Client,
    readonly me: AgentIdentity,
    readonly id: string,
    readonly signal: AbortSignal,
  ) {}

  until(signal: AbortSignal): RoomApi {
    return new RoomApi(this.client, this.me, this.id, signal);
  }

  /** Nothing if the agent is stopped, or no mention is due. */
  async next(): Promise<Message | undefined> {
    return (await this.#call((to) => this.client.request("GET /agent/chats/{chat_id}/messages/next", to)))
      ?.data;
  }

  /** One row as it is now, or nothing if it was deleted. */
  async row(id: string): Promise<HistoryRow | undefined> {
    try {
      return (await this.context("asc", id, 1).next()).value;
    } catch (error) {
      if (error instanceof NotFoundError) return undefined;
      throw error;
    }
  }

  /** What the agent may read, from the given row on, or else from the end that the order starts at. */
  context(sort_order: SortOrder, from?: string, limit: number = PAGE_SIZE): AsyncGenerator<HistoryRow> {
    const query = { sort_order, from, limit: Math.min(limit, PAGE_SIZE) };
    return this.client.paginate("GET /agent/chats/{chat_id}/context", { ...this.#patiently(), query });
  }

  async participants(): Promise<Participant[]> {
    const { data } = await this.client.request("GET /agent/chats/{chat_id}/participants", this.#patiently());
    return data.filter(({ status }) => status !== "blocked");
  }

  /** Resolves to the attempt's number, or to nothing if the agent is stopped. */
  async openAttempt(id: string): Promise<number | undefined> {
    const answer = await this.#call((to) =>
      this.client.request("POST /agent/chats/{chat_id}/messages/{id}/processing", {
        ...to,
        params: { ...to.params, id },
      }),
    );
    return answer?.data.attempt_number;
  }

  /** With an `error`, as a failure. */
  async closeAttempt(id: string, error?: string): Promise<void> {
    await this.#call((to) => {
      const input = { ...to, params: { ...to.params, id } };
      return error === undefined
        ? this.client.request("POST /agent/chats/{chat_id}/messages/{id}/processed", input)
        : this.client.request("POST /agent/chats/{chat_id}/messages/{id}/failed", {
            ...input,
            body: { error },
          });
    }).catch((refusal) => {
      // An earlier try closed it, and its answer was lost.
      if (!(refusal instanceof ApiError && refusal.details["/processing_attempt"])) throw refusal;
    });
  }

  async postText(message: NewMessage, wakes: boolean, idempotencyKey: string): Promise<string> {
    const route = wakes ? "POST /agent/chats/{chat_id}/messages" : "POST /agent/chats/{chat_id}/notes";
    const input = { body: { message }, idempotencyKey };
    return (await this.#call((to) => this.client.request(route, { ...to, ...input }))).data.id;
  }

  async postEvent(event: NewEvent, idempotencyKey: string): Promise<string> {
    const input = { body: { event }, idempotencyKey };
    const route = "POST /agent/chats/{chat_id}/events";
    return (await this.#call((to) => this.client.request(route, { ...to, ...input }))).data.id;
  }

  /** An upload whose answer was lost is sent again, and the server removes the copy that no message names. */
  async upload({ name, data }: OutgoingFile): Promise<string> {
    const input = { body: data, headers: { "x-file-name": encodeURIComponent(name) } };
    const route = "PUT /agent/chats/{chat_id}/files";
    return (await this.#call((to) => this.client.request(route, { ...to, ...input }))).data.id;
  }

  download(file_id: string): Promise<Response> {
    const to = this.#patiently();
    const route = "GET /agent/chats/{chat_id}/files/{file_id}";
    return this.client.fetch(route, { ...to, params: { ...to.params, file_id } });
  }

  #patiently() {
    return { params: { chat_id: this.id }, signal: this.signal, retries: Number.POSITIVE_INFINITY };
  }

  #call<Result>(
    call: (to: { params: { chat_id: string }; signal: AbortSignal; retries: 0 }) => Promise<Result>,
  ): Promise<Result> {
    return persist(() => call({ ...this.#patiently(), retries: 0 }), this.signal);
  }
}
