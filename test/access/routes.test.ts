import { expect, test } from "vitest";
import { routes, routesBySubject } from "../../src/contract/routes/index.js";
import { call, INSIDERS, SECRET, startCast } from "./cast.js";
import { expectedOf, rows } from "./route-rows.js";

test("every route has one row in test/access/route-rows.ts", () => {
  expect(rows.map(({ key }) => key).sort()).toEqual(Object.keys(routes).sort());
});

/** The refused go first, at the very thing on which the first allowed caller then succeeds. */
async function tryEveryCaller(cast, row) {
  const names = Object.keys(cast.callers);
  const allowed = names.filter((name) => expectedOf(row, name) === "ok");
  const outcomes = {};
  async function attempt(name, given) {
    const { status, bytes } = await call(cast, cast.callers[name], row.key, given);
    const hasLeaked = !INSIDERS.includes(name) && [SECRET, cast.room].some((text) => bytes.includes(text));
    outcomes[name] = hasLeaked ? "leaked" : status < 300 ? "ok" : status;
  }
  const first = await row.prepare(cast, cast.callers[allowed[0]]);
  await Promise.all(names.filter((name) => !allowed.includes(name)).map((name) => attempt(name, first)));
  for (const name of allowed)
    await attempt(name, name === allowed[0] ? first : await row.prepare(cast, cast.callers[name]));
  return outcomes;
}

// Some two thousand requests, none of whose answers depends on the number of nodes.
test.skipIf(process.env.TEST_STORE === "cluster").each(Object.keys(routesBySubject))(
  "each kind of caller gets what the table says: %s",
  async (subject) => {
    const cast = await startCast();
    for (const row of rows.filter(({ key }) => key in routesBySubject[subject])) {
      const expected = Object.fromEntries(
        Object.keys(cast.callers).map((name) => [name, expectedOf(row, name)]),
      );
      expect.soft(await tryEveryCaller(cast, row), row.key).toEqual(expected);
    }
  },
);

test("no key opens the metrics", async () => {
  const cast = await startCast();
  for (const caller of Object.values(cast.callers)) {
    const headers = { authorization: `Bearer ${caller.apiKey}` };
    expect((await call(cast, caller, "GET /metrics", { headers })).status).toBe(401);
  }
});
