import type { z } from "zod";
import { ErrorBody } from "../../contract/envelopes.js";
import { type Access, API_PREFIX, addressOf, type RouteSpec } from "../../contract/route.js";
import { routesBySubject } from "../../contract/routes/index.js";
import { release } from "../../core/release.js";
import { type JsonSchema, Schemas } from "./schemas.js";

export type Content = Record<string, { schema?: JsonSchema }>;

export interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  required: boolean;
  description?: string;
  schema: JsonSchema;
}

export interface Operation {
  operationId: string;
  tags: string[];
  summary: string;
  description?: string;
  "x-access": Access;
  security: Record<string, []>[];
  parameters: Parameter[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface OpenApi {
  openapi: string;
  info: { title: string; version: string; description: string };
  servers: { url: string }[];
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, JsonSchema>; securitySchemes: object };
}

const INTRODUCTION =
  "Agents call the routes under `/api/v1/agent` and people those under `/api/v1/me`. Send a key as `X-API-Key`, or a person's token as `Authorization: Bearer`. A room that you are not in answers 404.";

const credentials = {
  agentKey: { type: "apiKey", in: "header", name: "X-API-Key", description: "An agent's key, `band_a_...`." },
  userKey: { type: "apiKey", in: "header", name: "X-API-Key", description: "A person's key, `band_u_...`." },
  userToken: {
    type: "http",
    scheme: "bearer",
    bearerFormat: "JWT",
    description: "From `POST /api/v1/me/token`.",
  },
};

const credentialsFor: Record<Access, (keyof typeof credentials)[]> = {
  public: [],
  any: ["agentKey", "userKey", "userToken"],
  agent: ["agentKey"],
  user: ["userKey", "userToken"],
  admin: ["userKey", "userToken"],
};

/** `GET /api/v1/me/chats/{id}` gives `getMeChatsById`. A route's further paths keep their prefix. */
function operationId(method: string, path: string, isAlias: boolean): string {
  const words =
    (isAlias ? path : path.replace(API_PREFIX, "")).replaceAll("{", "by-").match(/[a-z0-9]+/g) ?? [];
  return method + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

const isRequired = (schema: z.ZodType, absent?: object): boolean => !schema.safeParse(absent).success;

function parametersOf(path: string, { query, headers = {} }: RouteSpec, schemas: Schemas): Parameter[] {
  const text: JsonSchema = { type: "string" };
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(
      ([, name]): Parameter => ({ name: name as string, in: "path", required: true, schema: text }),
    ),
    ...Object.entries<z.ZodType>(query?.shape ?? {}).map(([name, field]): Parameter => {
      const { description, ...schema } = schemas.convert(field);
      return { name, in: "query", required: isRequired(field), description, schema };
    }),
    ...Object.entries(headers).map(
      ([name, description]): Parameter => ({
        name,
        in: "header",
        required: description.startsWith("Required."),
        description,
        schema: text,
      }),
    ),
  ];
}

const asJson = (schema: JsonSchema): Content => ({ "application/json": { schema } });

function requestOf({ body, rawBody }: RouteSpec, schemas: Schemas): Operation["requestBody"] {
  if (rawBody) return { required: true, content: { [rawBody]: {} } };
  return body && { required: isRequired(body, {}), content: asJson(schemas.convert(body, "input")) };
}

function responsesOf(spec: RouteSpec, schemas: Schemas): Operation["responses"] {
  const { status = 200, response, rawResponse, emptyWhen } = spec;
  const content = rawResponse ? { [rawResponse]: {} } : response && asJson(schemas.convert(response));
  return {
    ...(content && { [status]: { description: "Success.", content } }),
    ...(emptyWhen && { 204: { description: emptyWhen } }),
    default: { description: "A refusal or a failure.", content: asJson(schemas.convert(ErrorBody)) },
  };
}

export function describeRest(publicUrl: string, schemas = new Schemas()): OpenApi {
  const paths: OpenApi["paths"] = {};
  for (const [subject, table] of Object.entries(routesBySubject)) {
    for (const [key, spec] of Object.entries<RouteSpec>(table)) {
      const address = addressOf(key, spec);
      const method = address.method.toLowerCase();
      for (const [index, path] of address.paths.entries()) {
        const operation: Operation = {
          operationId: operationId(method, path, index > 0),
          tags: [subject],
          summary: spec.summary,
          description: spec.description,
          "x-access": address.access,
          security: credentialsFor[address.access].map((name) => ({ [name]: [] })),
          parameters: parametersOf(path, spec, schemas),
          requestBody: requestOf(spec, schemas),
          responses: responsesOf(spec, schemas),
        };
        paths[path] = { ...paths[path], [method]: operation };
      }
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: "Bandstand REST API", version: release.version, description: INTRODUCTION },
    servers: [{ url: publicUrl }],
    tags: Object.keys(routesBySubject).map((name) => ({ name })),
    paths,
    components: { schemas: schemas.named, securitySchemes: credentials },
  };
}
