import type { FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";
import type { ParamNames } from "../contract/route.js";
import type { RouteKey, Routes } from "../contract/routes/index.js";
import type { Caller } from "../core/identity/caller.js";

type Parsed<Spec, Part extends string> =
  Spec extends Record<Part, z.ZodType> ? z.output<Spec[Part]> : undefined;

/** A request that has passed authentication and its route's schemas. */
export interface Call<Key extends RouteKey> {
  caller: Routes[Key] extends { access: "public" } ? undefined : Caller;
  /** In lower case. */
  params: Record<ParamNames<Key>, string>;
  query: Parsed<Routes[Key], "query">;
  /** On a route with `rawBody`, read `request.raw` instead. */
  body: Parsed<Routes[Key], "body">;
  request: FastifyRequest;
  reply: FastifyReply;
}

/** The body of a success. Nothing gives a 204, and `rawResponse` takes whatever Fastify can send. */
type Answer<Spec> = Spec extends { rawResponse: string }
  ? unknown
  : Parsed<Spec, "response"> | (Spec extends { emptyWhen: string } ? undefined : never);

export type Handler<Key extends RouteKey> = (
  call: Call<Key>,
) => Answer<Routes[Key]> | Promise<Answer<Routes[Key]>>;

export interface HandlerOptions {
  /** The handler's write checks the credential again, so a remembered caller saves a query. */
  rechecksCaller?: boolean;
}

export interface Binding extends HandlerOptions {
  handler(call: Call<RouteKey>): unknown;
}

/** Collects the handler of each route in the contract. */
export class Api {
  readonly bindings = new Map<RouteKey, Binding>();
  readonly #open = new Set<AbortController>();
  #stopping = false;

  /**
   * @example
   * api.on(["GET /agent/peers", "GET /me/peers"], ({ caller, query }) => listPeers(app, caller, query));
   */
  on<Key extends RouteKey>(
    keys: Key | readonly Key[],
    handler: Handler<Key>,
    options?: HandlerOptions,
  ): void {
    for (const key of [keys].flat() as Key[])
      this.bindings.set(key, { ...options, handler: handler as never });
  }

  /** Aborts when the client has gone, or the server is stopping. For replies that wait. */
  abandonment(reply: FastifyReply): AbortSignal {
    const controller = new AbortController();
    if (this.#stopping || reply.raw.destroyed) controller.abort();
    else this.#open.add(controller);
    reply.raw.once("close", () => {
      this.#open.delete(controller);
      controller.abort();
    });
    return controller.signal;
  }

  stopWaiting(): void {
    this.#stopping = true;
    for (const controller of this.#open) controller.abort();
  }
}
