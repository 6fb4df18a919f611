import type { ListMetadata } from "../contract/envelopes.js";
import type { RouteKey } from "../contract/routes/index.js";
import type { Audience } from "./channel-types.js";
import { ApiError, BandstandError, ConnectionError, isOutage, messageOf, refusalOf } from "./errors.js";
import { type Answer, buildRequest, type HttpRequest, type JsonTransport, urlOf } from "./http-request.js";
import type { AnyInput, InputArguments, Item, JsonKey, ListKey, Output } from "./route-types.js";
import { Socket } from "./socket.js";
import { backoffMs, onAbort, sleep } from "./waiting.js";

export interface ClientOptions {
  /** The server, without `/api/v1`. In a browser it defaults to the page's origin. */
  url?: string;
  /** A key or a token. Without one, a browser uses its session cookie. */
  apiKey?: string;
  /** How often to try a call again, where that is safe. 3 by default. */
  retries?: number;
  /** How long one try may take, 30 seconds by default. Uploads and `fetch` have no limit. */
  timeoutMs?: number;
  /** Carries JSON calls in place of `fetch`. Uploads and `fetch` do not use it. */
  jsonTransport?: JsonTransport;
}

/** A longer `Retry-After` is the caller's to wait out. */
const LONGEST_RETRY_AFTER_SECONDS = 30;

function baseUrl(url: string | undefined): string {
  const given = url?.trim() || (globalThis as { location?: { origin: string } }).location?.origin;
  if (!given || !/^https?:\/\/[^/?#@\s]+(\/[^?#]*)?$/i.test(given))
    throw new BandstandError("The server's URL must look like http://127.0.0.1:4000.");
  return given.replace(/(\/api\/v1)?\/*$/, "");
}

function retryDelayMs(error: unknown, request: HttpRequest, failures: number): number | undefined {
  if (request.isStreamed || !isOutage(error)) return undefined;
  if (!(error instanceof ApiError)) {
    const neverSent = (error.cause as { code?: string } | undefined)?.code === "ECONNREFUSED";
    return request.isRepeatable || neverSent ? backoffMs(failures) : undefined;
  }
  const { status, retryAfterSeconds = 0 } = error;
  const isSafe = status === 429 || request.isRepeatable;
  if (!isSafe || retryAfterSeconds > LONGEST_RETRY_AFTER_SECONDS) return undefined;
  return retryAfterSeconds * 1000 + backoffMs(failures);
}

/**
 * Calls any route by its method and path, with its input and its answer typed.
 *
 * @example
 * const client = new Client({ url, apiKey });
 * const { data: room } = await client.request("POST /me/chats", { body: { chat: { title: "Launch" } } });
 * for await (const agent of client.paginate("GET /me/agents")) console.log(agent.handle);
 */
export class Client {
  readonly url: string;
  readonly #apiKey: string | undefined;
  readonly #retries: number;
  readonly #timeoutMs: number;
  readonly #jsonTransport: JsonTransport | undefined;

  constructor({ url, apiKey, retries = 3, timeoutMs = 30_000, jsonTransport }: ClientOptions = {}) {
    this.url = baseUrl(url);
    this.#apiKey = apiKey?.trim();
    this.#retries = retries;
    this.#timeoutMs = timeoutMs;
    this.#jsonTransport = jsonTransport;
    // `fetch` would refuse it too, but with the key in its message.
    if (/[^!-~]/.test(this.#apiKey ?? ""))
      throw new BandstandError("The key holds a space or a character that no key has.");
  }

  /** Resolves to the route's JSON, or to nothing after a 204. */
  request<Key extends JsonKey>(key: Key, ...[input]: InputArguments<Key>): Promise<Output<Key>> {
    return this.#json(key, (input ?? {}) as AnyInput) as Promise<Output<Key>>;
  }

  /** Resolves to the successful `Response` with its body unread. For files and exports. */
  fetch<Key extends RouteKey>(key: Key, ...[input]: InputArguments<Key>): Promise<Response> {
    const given = (input ?? {}) as AnyInput;
    return this.#withRetries(key, given, (request) => send(request, given.signal));
  }

  /** Yields each item of a list, and reads a page only when it is needed. */
  async *paginate<Key extends ListKey>(key: Key, ...[input]: InputArguments<Key>): AsyncGenerator<Item<Key>> {
    const given = (input ?? {}) as AnyInput;
    for (let query = given.query; ; ) {
      const answer = await this.#json(key, { ...given, query });
      const { data, metadata = {} } = answer as { data: Item<Key>[]; metadata?: Partial<ListMetadata> };
      yield* data;
      const { has_more, next_cursor, page = 0, total_pages = 0 } = metadata;
      if (!(has_more ?? page < total_pages)) return;
      query = next_cursor
        ? { ...query, page: undefined, page_size: undefined, limit: metadata.limit, cursor: next_cursor }
        : { ...query, page: page + 1 };
    }
  }

  /** A route's address, for a link or an image. It holds no credential. */
  urlOf<Key extends RouteKey>(key: Key, ...[input]: InputArguments<Key>): string {
    return urlOf(this.url, key, (input ?? {}) as AnyInput);
  }

  /** Opens a socket that keeps itself connected. With an agent's key, use `connect<"agents">()`. */
  connect<For extends Audience = "users">(): Socket<For> {
    return new Socket({
      url: `${this.url.replace(/^http/i, "ws")}/api/v1/socket/websocket?vsn=2.0.0`,
      apiKey: this.#apiKey,
      checkCredential: (signal) => this.request("GET /test", { retries: 0, signal }),
    });
  }

  #json(key: string, input: AnyInput): Promise<unknown> {
    return this.#withRetries(key, input, async (request) => {
      const attempt = new AbortController();
      const stopListening = onAbort(input.signal, () => attempt.abort(input.signal?.reason));
      const ms = this.#timeoutMs + Number(input.query?.wait ?? 0) * 1000;
      const giveUp = (): void => attempt.abort(new Error(`no answer in ${ms} ms`));
      const timer = request.hasRawBody ? undefined : setTimeout(giveUp, ms);
      try {
        return parseAnswer(this.url, await (await this.#sendJson(request, attempt.signal)).text());
      } finally {
        clearTimeout(timer);
        stopListening();
      }
    });
  }

  #sendJson(request: HttpRequest, signal: AbortSignal): Promise<Answer> {
    if (!this.#jsonTransport || request.hasRawBody) return send(request, signal);
    const { method, headers, body } = request.init;
    return successful(
      this.#jsonTransport(request.url, { method, headers, body: body as string | undefined, signal }),
    );
  }

  async #withRetries<Result>(
    key: string,
    input: AnyInput,
    attempt: (request: HttpRequest) => Promise<Result>,
  ): Promise<Result> {
    const request = buildRequest(this.url, this.#apiKey, key, input);
    for (let failures = 0; ; failures++) {
      try {
        return await attempt(request);
      } catch (thrown) {
        input.signal?.throwIfAborted();
        const error = thrown instanceof BandstandError ? thrown : unreachable(this.url, thrown);
        const delay = retryDelayMs(error, request, failures);
        if (delay === undefined || failures >= (input.retries ?? this.#retries)) throw error;
        await sleep(delay, input.signal);
      }
    }
  }
}

async function successful<Kind extends Answer>(answering: Promise<Kind>): Promise<Kind> {
  const answer = await answering;
  if (answer.status < 200 || answer.status > 299) throw await refusalOf(answer);
  return answer;
}

function send({ url, init }: HttpRequest, signal: AbortSignal | undefined): Promise<Response> {
  return successful(fetch(url, { ...init, signal }));
}

function parseAnswer(url: string, text: string): unknown {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    throw new BandstandError(`The answer is not JSON. Is ${url} a Bandstand server?`);
  }
}

/** Node's `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function unreachable(url: string, thrown: unknown): ConnectionError {
  const cause = (thrown as Error).cause ?? thrown;
  const reason = messageOf(cause) || (cause as { code?: string }).code;
  return new ConnectionError(`Cannot reach ${url}: ${reason}.`, { cause });
}
