import type { z } from "zod";

export const API_PREFIX = "/api/v1";

/** Who may call a route. */
export type Access = "public" | "any" | "agent" | "user" | "admin";

export interface RouteSpec {
  summary: string;
  description?: string;
  /** By default the path decides: `/agent` takes agents, `/me` people and `/admin` admins. */
  access?: Access;
  /** The absolute paths to serve, where they are not just the key's path under `/api/v1`. */
  at?: readonly string[];
  query?: z.ZodObject;
  /** Request headers that the route reads, each with its meaning. */
  headers?: Readonly<Record<string, string>>;
  body?: z.ZodType;
  /** The media type of a body that the handler reads as a stream. */
  rawBody?: string;
  /** The status of a success; 200 by default. */
  status?: number;
  response?: z.ZodType;
  /** The media type of a reply that the handler writes itself. */
  rawResponse?: string;
  /** When the route answers 204 with no body. */
  emptyWhen?: string;
}

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Routes are keyed by method and path, as in `GET /me/chats/{id}`. */
export function defineRoutes<const Table extends Record<`${Method} /${string}`, RouteSpec>>(
  table: Table,
): Table {
  return table;
}

/** The same route under `/agent` and under `/me`. */
export function onBothApis<Verb extends Method, Path extends `/${string}`, const Spec extends RouteSpec>(
  method: Verb,
  path: Path,
  spec: Spec,
): Record<`${Verb} /agent${Path}` | `${Verb} /me${Path}`, Spec> {
  return { [`${method} /agent${path}`]: spec, [`${method} /me${path}`]: spec } as never;
}

const accessByRoot: Record<string, Access> = { agent: "agent", me: "user", admin: "admin" };

export interface RouteAddress {
  method: Method;
  paths: readonly string[];
  access: Access;
}

export function addressOf(key: string, spec: RouteSpec): RouteAddress {
  const [method, path] = key.split(" ") as [Method, string];
  return {
    method,
    paths: spec.at ?? [API_PREFIX + path],
    access: spec.access ?? accessByRoot[path.split("/")[1] ?? ""] ?? "any",
  };
}

export type ParamNames<Key> = Key extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamNames<Rest>
  : never;
