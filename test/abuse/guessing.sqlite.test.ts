import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { limitGuesses } from "../../src/core/identity/guess-limits.js";
import { Browser } from "../accounts/browser.js";
import { times } from "../support/seed.js";
import { startWorkspace } from "../support/workspace.js";
import { serverToHoldUp } from "./scene.js";

const guess = async (server, login, address) =>
  (await new Browser(server, { "x-forwarded-for": `192.0.2.${address}` }).signIn(login)).status;

test("guesses run out for a login at an address, for an address, and for a login", async () => {
  const workspace = await startWorkspace({ trustedProxies: ["127.0.0.1"] });
  const few = limits.wrong_passwords;
  async function expectRunsOutAfter(count, source) {
    const statuses = await Promise.all(times(count + 1, (index) => guess(workspace, ...source(index))));
    expect(statuses.sort()).toEqual([...Array(count).fill(401), 429]);
  }
  await expectRunsOutAfter(few, () => ["alice", 0]);
  await expectRunsOutAfter(limits.wrong_passwords_per_address - few, (index) => [`other-${index}`, 0]);
  await expectRunsOutAfter(limits.wrong_passwords_per_login - few, (index) => ["alice", index + 1]);
});

test("a forwarded address is not believed by default, so it buys no further guesses", async () => {
  const workspace = await startWorkspace();
  const statuses = await Promise.all(
    times(limits.wrong_passwords + 1, (index) => guess(workspace, "alice", index)),
  );
  expect(statuses).toContain(429);
});

test("guesses beyond those being checked are refused at once, and are not counted as wrong", async () => {
  const server = await serverToHoldUp();
  const check = () => limitGuesses(server.app, [], () => server.heldUp);
  const checks = times(limits.password_checks_at_once - 1, check);
  expect(await guess(server, "alice", 0)).toBe(401);
  checks.push(check());
  for (let tries = 0; tries < limits.wrong_passwords; tries++)
    expect(await guess(server, "alice", 0)).toBe(503);
  server.proceed();
  await Promise.all(checks);
  expect(await guess(server, "alice", 0)).toBe(401);
});
