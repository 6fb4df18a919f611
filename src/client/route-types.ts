import type { z } from "zod";
import type { ParamNames } from "../contract/route.js";
import type { RouteKey, Routes } from "../contract/routes/index.js";

export interface RequestOptions {
  headers?: Readonly<Record<string, string>>;
  signal?: AbortSignal;
  /** For sends, notes and events. By default each call gets a random one, which its retries share. */
  idempotencyKey?: string;
  /** Overrides the client's. */
  retries?: number;
}

/** A stream is sent as it is read, and so is never retried. */
export type RawBody = string | Blob | ArrayBuffer | Uint8Array | ReadableStream<Uint8Array>;

/** A field that is required only if its value has a required field. */
type Field<Name extends string, Value> =
  Record<never, never> extends Value ? { [Key in Name]?: Value } : { [Key in Name]: Value };

/** Flags travel as text, and are given as booleans. */
type QueryOf<Schema> = {
  [Name in keyof z.input<Schema>]: z.input<Schema>[Name] | z.output<Schema>[Name & keyof z.output<Schema>];
};

type Body<Spec> = Spec extends { rawBody: string }
  ? { body: RawBody }
  : Spec extends { body: infer Schema }
    ? Field<"body", z.input<Schema>>
    : unknown;

/** What a call to a route takes. */
export type Input<Key extends RouteKey> = RequestOptions &
  Field<"params", Record<ParamNames<Key>, string>> &
  (Routes[Key] extends { query: infer Schema } ? Field<"query", QueryOf<Schema>> : unknown) &
  Body<Routes[Key]>;

export type InputArguments<Key extends RouteKey> =
  Record<never, never> extends Input<Key> ? [input?: Input<Key>] : [input: Input<Key>];

/** What a route answers: its JSON, nothing for a 204, or the `Response` of a file or an export. */
export type Output<Key extends RouteKey> = Routes[Key] extends { rawResponse: string }
  ? Response
  :
      | (Routes[Key] extends { response: infer Schema } ? z.output<Schema> : undefined)
      | (Routes[Key] extends { emptyWhen: string } ? undefined : never);

export type RawKey = {
  [Key in RouteKey]: Routes[Key] extends { rawResponse: string } ? Key : never;
}[RouteKey];

export type JsonKey = Exclude<RouteKey, RawKey>;

export type ListKey = {
  [Key in RouteKey & `GET ${string}`]: Output<Key> extends { data: unknown[] } ? Key : never;
}[RouteKey & `GET ${string}`];

export type Item<Key extends ListKey> = Output<Key> extends { data: (infer Each)[] } ? Each : never;

/** Any route's input, once the types have done their work. */
export interface AnyInput extends RequestOptions {
  params?: Readonly<Record<string, string>>;
  query?: Readonly<Record<string, unknown>>;
  body?: unknown;
}
