import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { cappedServer } from "../support/capped-server.js";
import { ROOT } from "../support/processes.js";
import { capping, changing, refusing } from "./probes.js";

/** These need a clock, a stalled store or several clients. */
const testedElsewhere = {
  failures_per_agent: "test/supervision/failures.test.ts",
  wrong_passwords: "test/abuse/guessing.sqlite.test.ts",
  wrong_passwords_per_address: "test/abuse/guessing.sqlite.test.ts",
  wrong_passwords_per_login: "test/abuse/guessing.sqlite.test.ts",
  password_checks_at_once: "test/abuse/guessing.sqlite.test.ts",
  waiting_writes: "test/abuse/overload.sqlite.test.ts",
  held_bytes: "test/abuse/slow-clients.sqlite.test.ts",
  held_bytes_per_caller: "test/abuse/slow-clients.sqlite.test.ts",
  socket_unsent_bytes: "test/abuse/slow-clients.sqlite.test.ts",
};

test("every limit has a probe in test/limits/probes.ts, or a test of its own", () => {
  const tested = [refusing, capping, changing, testedElsewhere].flatMap(Object.keys);
  expect(tested.sort()).toEqual(Object.keys(limits).sort());
  for (const [name, file] of Object.entries(testedElsewhere))
    expect(readFileSync(ROOT + file, "utf8"), file).toMatch(new RegExp(`limits\\.${name}\\b`));
});

test("a server under a memory cap takes each limit, and no more", { timeout: 300_000 }, async () => {
  const scene = await cappedServer();
  const atAndPast = async (name, probe) => [
    await probe(scene, limits[name]),
    await probe(scene, limits[name] + 1),
  ];
  for (const [name, probe] of Object.entries(refusing)) {
    const [at, past] = await atAndPast(name, probe);
    expect.soft(at.error, name).toBeUndefined();
    expect.soft([413, 422], name).toContain(past.status);
    expect.soft(past.error?.message, name).toContain(`limit of ${limits[name]} `);
  }
  for (const [name, probe] of Object.entries(capping))
    expect.soft(await atAndPast(name, probe), name).toEqual([limits[name], limits[name]]);
  for (const [name, [probe, ...outcomes]] of Object.entries(changing))
    expect.soft(await atAndPast(name, probe), name).toEqual(outcomes);
  await scene.expectUnharmed();
});
