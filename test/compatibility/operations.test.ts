import { describe, expect, test } from "vitest";
import { API_PREFIX } from "../../src/contract/route.js";
import { routes } from "../../src/contract/routes/index.js";
import { call, startCast } from "../access/cast.js";
import { rows } from "../access/route-rows.js";
import { bandOperations, checkBody, exercised, resolve } from "../support/band-openapi.js";

const keyOf = ({ method, path }) => `${method} ${path.replace(API_PREFIX, "")}`;

describe.skipIf(!process.env.BAND_OPENAPI)("Band's OpenAPI file", () => {
  test("all 64 operations take a request of Band's shape, and answer with its status and schema", async () => {
    const cast = await startCast();
    // Reads go last, so that their lists have rows to validate.
    for (const operation of bandOperations.toSorted((a, b) => (a.method === "GET") - (b.method === "GET"))) {
      const row = rows.find(({ key }) => key === keyOf(operation));
      if (!row) continue;
      const caller = row.key.includes(" /agent/") ? cast.ownerAgent : cast.owner;
      const given = await row.prepare(cast, caller);
      checkBody(operation.requestBody, given.body, `The request to ${row.key}`);
      const { status } = await call(cast, caller, row.key, given);
      expect(Object.keys(operation.responses), row.key).toContain(String(status));
    }
    expect(bandOperations.filter((operation) => !exercised.has(operation)).map(keyOf)).toEqual([]);
    expect(bandOperations).toHaveLength(64);
  });

  test("every query parameter is read, with each value that Band lists for it", () => {
    const refused = bandOperations.flatMap((operation) =>
      (operation.parameters ?? [])
        .filter((parameter) => parameter.in === "query")
        .flatMap(({ name, schema }) => {
          const ours = routes[keyOf(operation)].query?.shape[name];
          const values = ours
            ? (resolve(schema).enum ?? []).filter((value) => !ours.safeParse(value).success)
            : ["any"];
          return values.map((value) => `${keyOf(operation)} ${name}=${value}`);
        }),
    );
    expect(refused).toEqual([]);
  });
});
