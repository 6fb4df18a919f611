import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { MINUTE } from "../../src/core/clock.js";
import { times } from "../support/seed.js";
import { Browser, PASSWORD, withPassword } from "./browser.js";

const ANOTHER = "a different password";

test("a password signs in by handle or address, and a refusal does not say what was wrong", async () => {
  const { workspace, admin, user } = await withPassword();
  const signIn = (...login) => new Browser(workspace).signIn(...login);
  for (const login of ["@Alice", " ALICE@example.com "]) expect((await signIn(login)).data.id).toBe(user.id);
  const refusals = [await signIn("alice", ANOTHER), await signIn("nobody"), await signIn("admin")];
  await admin.must("PATCH", `/admin/users/${user.id}`, { user: { disabled: true } });
  refusals.push(await signIn("alice"));
  expect(new Set(refusals.map(({ status, error }) => `${status} ${error.message}`))).toEqual(
    new Set(["401 The handle, email address or password is wrong."]),
  );
});

test("a change needs the current password, except soon after a link, and ends the other sessions", async () => {
  const { workspace, clock, browser, newLink } = await withPassword();
  const other = new Browser(workspace);
  await other.signIn("alice");
  const socket = await other.connect();
  await clock.advance(15 * MINUTE);
  for (const current of [undefined, ANOTHER]) {
    expect((await browser.setPassword(ANOTHER, current)).error.details).toHaveProperty("/current_password");
  }
  expect((await browser.setPassword("too short", PASSWORD)).error.details).toHaveProperty("/password");
  await browser.setPassword(ANOTHER, PASSWORD);
  expect([await socket.closed, await other.who(), await browser.who()]).toEqual([1008, undefined, "alice"]);

  await other.follow(await newLink());
  expect((await other.setPassword(PASSWORD)).status).toBe(204);
});

test("wrong guesses run out for 15 minutes, also when sent together, but not for a browser that has signed in", async () => {
  const { workspace, clock, browser } = await withPassword();
  const stranger = new Browser(workspace);
  const guesses = await Promise.all(
    times(limits.wrong_passwords + 2, () => stranger.signIn("alice", ANOTHER)),
  );
  expect(guesses.map(({ status }) => status).sort()).toEqual([
    ...Array(limits.wrong_passwords).fill(401),
    429,
    429,
  ]);
  expect((await stranger.signIn("alice")).headers.get("retry-after")).toBe("900");
  expect((await browser.signIn("alice")).status).toBe(200);
  await clock.advance(15 * MINUTE);
  expect((await stranger.signIn("alice")).status).toBe(200);
});
