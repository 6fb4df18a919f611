import fc from "fast-check";
import { expect, test } from "vitest";
import { ExportedRow } from "../../src/contract/export-file.js";
import { addressOf } from "../../src/contract/route.js";
import { routes } from "../../src/contract/routes/index.js";
import { SECOND } from "../../src/core/clock.js";
import { startCast } from "../access/cast.js";
import { expectedOf, rows } from "../access/route-rows.js";
import { request } from "../support/http.js";
import { entry, fileOf } from "../transfer/files.js";
import { casesFor, patience, SEED, skipsStore } from "./runs.js";
import { anyValue, awkwardText, blended, damaged, encode, mangled, shapedLike } from "./values.js";

const CASES_PER_FIXTURE = 20;
const LONGEST_URL = 15_000;

// The server returns a key named `__proto__` as it was sent, but zod leaves it out of what the reply is compared with.
expect.addEqualityTesters([
  function withoutProtoKey(reply, parsed, testers) {
    if (!Object.hasOwn(reply ?? {}, "__proto__")) return undefined;
    const others = (value) =>
      Object.fromEntries(Object.entries(value).filter(([key]) => key !== "__proto__"));
    return this.equals(others(reply), others(parsed), testers);
  },
]);

const escaped = (value) =>
  encodeURIComponent((typeof value === "string" ? value : `${JSON.stringify(value)}`).toWellFormed());
const sometimes = (arbitrary) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, arbitrary);

function bodiesFor(spec, given, known) {
  const rowsOfFile = fc.array(fc.oneof(shapedLike(ExportedRow, known), fc.constant(entry(0))), {
    maxLength: 3,
  });
  const files = rowsOfFile.map((entries) =>
    fileOf(entries.map((row, index) => ({ ...entry(index), ...row }))),
  );
  if (spec.rawBody === "application/json") return fc.oneof(files, mangled(files)).map(encode);
  if (!spec.body) return sometimes(fc.uint8Array());
  const shaped = shapedLike(spec.body, known);
  const working = fc.constant(given.body ?? {});
  const values = fc.oneof(
    { weight: 3, arbitrary: blended(given.body, shaped) },
    shaped,
    mangled(shaped),
    mangled(working),
  );
  return fc.oneof({ weight: 9, arbitrary: values.map(encode) }, damaged(working.map(encode)));
}

function queriesFor(spec, given, known) {
  if (!spec.query) return fc.constant("");
  const shaped = shapedLike(spec.query, known).map((query) => ({ ...given.query, ...query }));
  // A long poll that waits is no hang, and this clock stands still.
  const waits = (name, value) =>
    name === "wait" && Number(escaped(value)) > 0 && Number(escaped(value)) <= 300;
  const spelled = (query) =>
    Object.entries(query ?? {})
      .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
      .filter(([name, value]) => !waits(name, value))
      .map((pair) => pair.map(escaped).join("="))
      .join("&");
  const withoutCursor = shaped.map(({ cursor, ...query }) => query);
  return fc
    .oneof(
      { weight: 2, arbitrary: blended(given.query ?? {}, shaped) },
      withoutCursor,
      mangled(withoutCursor),
    )
    .map(spelled);
}

function headersFor(spec, given) {
  const value = fc.oneof(awkwardText.map(escaped), fc.stringMatching(/^[!-~\x80-\xff]{1,20}$/));
  const names = [...Object.keys(spec.headers ?? {}), "content-type", "if-none-match", "cookie", "accept"];
  return fc
    .dictionary(fc.constantFrom(...names.map((name) => name.toLowerCase())), value, { maxKeys: 1 })
    .map((headers) => ({ ...given.headers, ...headers }));
}

function requestsFor(cast, key, given) {
  const spec = routes[key];
  const { method, paths } = addressOf(key, spec);
  const actors = Object.values(cast.callers).filter(({ id }) => id);
  const known = {
    ids: [cast.room, given.id, ...actors.map(({ id }) => id)].filter(Boolean),
    handles: actors.map(({ handle }) => handle),
  };
  const segments = paths[0].split(/(\{\w+\})/).map((part, index, parts) => {
    if (!part.startsWith("{")) return fc.constant(part);
    const usual = parts[index - 1].endsWith("chats/") ? (given.room ?? cast.room) : given[part.slice(1, -1)];
    const odd = fc.oneof(anyValue, fc.constantFrom(usual.toUpperCase(), cast.stranger.id)).map(escaped);
    // An empty or dotted segment would name another route.
    return sometimes(odd).map((other) => (other && !/^\.+$/.test(other) ? other : usual));
  });
  return fc.record({
    method: fc.constant(method),
    path: fc.tuple(...segments).map((parts) => parts.join("")),
    query: queriesFor(spec, given, known),
    headers: headersFor(spec, given),
    body: method === "GET" ? fc.constant(undefined) : bodiesFor(spec, given, known),
  });
}

/** Resolves to the reply. In place of a status, one that is late or breaks the contract has what was wrong. */
function outcomeOf({ workspace }, caller, { path, query, headers, ...options }) {
  const url = `${workspace.url}${path}?${query}`.slice(0, LONGEST_URL);
  const all = { "x-api-key": caller.apiKey, ...headers };
  return request(url, { ...options, headers: all, signal: AbortSignal.timeout(30 * SECOND) }).catch(
    (error) => ({ status: `${error.message} ${JSON.stringify(error.actual)?.slice(0, 300)}` }),
  );
}

const callerOf = (cast, row) =>
  cast.callers[
    ["owner", "ownerAgent", "admin"].find((name) => expectedOf(row, name) === "ok") ?? "ownerAgent"
  ];

/** Whatever was stored must also come back, and the timed jobs must cope with it. */
async function expectReadable({ workspace, owner }, room) {
  await workspace.clock.advance(SECOND);
  for (const path of ["messages?include=system&limit=100", "export?format=markdown", "export"])
    await owner.must("GET", `/me/chats/${room}/${path}`);
}

test.skipIf(skipsStore)(
  "every route answers generated requests, valid and mangled, within its contract and with no 5xx",
  patience,
  async () => {
    let cast = await startCast();
    const faults = new Map();
    const statuses = [];
    for (const [index, row] of rows.entries()) {
      const cases = casesFor("requests", rows.length);
      for (let left = cases; left > 0; left -= CASES_PER_FIXTURE) {
        const caller = callerOf(cast, row);
        const generated = requestsFor(cast, row.key, await row.prepare(cast, caller));
        const numRuns = Math.min(left, CASES_PER_FIXTURE);
        for (const each of fc.sample(generated, {
          seed: SEED * 1e6 + index * 1e3 + left,
          numRuns,
          unbiased: true,
        })) {
          const { status, data } = await outcomeOf(cast, caller, each);
          statuses.push(status);
          if (!(status < 500)) faults.set(row.key, `${status} for ${fc.stringify(each).slice(0, 600)}`);
          if (data && row.key.endsWith("/import")) await expectReadable(cast, data.id);
        }
        if (/(events|notes|messages|answer)$/.test(row.key)) await expectReadable(cast, cast.room);
      }
      if (row.key.startsWith("GET")) continue;
      // Many writes can use up a limit, and a few can change who may do what in the room.
      if (cases > CASES_PER_FIXTURE) {
        await cast.workspace.stop();
        cast = await startCast();
      } else if (/participants|settings|\/me\/agents/.test(row.key)) cast.room = await cast.furnishRoom();
    }
    expect(Object.fromEntries(faults)).toEqual({});
    // A generator whose requests are all refused, or all taken, would show little.
    expect(statuses.filter((status) => status < 300).length).toBeGreaterThan(statuses.length / 4);
    expect(statuses.filter((status) => status === 422).length).toBeGreaterThan(statuses.length / 20);
  },
);
