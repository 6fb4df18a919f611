import { expect, test } from "vitest";
import { openConsole, openPage, signInPath } from "../support/browser.js";
import { roomWithAgent, startWorkspace } from "../support/workspace.js";
import { choose, fill, press, shown } from "./gestures.js";

const PASSWORD = "correct horse battery";

test("a link signs in, opens the page it names, and leaves the address bar", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  await alice.patch(`/me/chats/${room}`, { chat: { title: "Launch" } });
  const page = await openConsole(workspace, alice, `/rooms/${room}`);
  await page.getByRole("heading", { name: "Launch", level: 1 }).waitFor();
  expect(page.url()).toBe(`${workspace.url}/rooms/${room}`);
});

test("a person sets a password, signs out leaving no draft behind, and signs in with it", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  const page = await openConsole(workspace, alice, `/rooms/${room}`);
  await fill(page, { Message: "A private draft" });
  await press(page, "Set a password");
  await fill(page, { "New password": PASSWORD, "Repeat it": "something else" });
  await press(page, "Save password");
  await shown(page, "The two passwords differ.");
  await fill(page, { "Repeat it": PASSWORD });
  await press(page, "Save password");
  await shown(page, "Your password is saved.");
  await choose(page, "Account of alice", "Sign out");

  await fill(page, { "Handle or email": "alice", Password: "wrong password" });
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("private draft");
  await press(page, "Sign in");
  await page.getByRole("alert").waitFor();
  await fill(page, { Password: PASSWORD });
  await page.keyboard.press("Enter");
  await shown(page, "Nothing needs you");
});

test("an invitation lets a newcomer in, is not spent by the admin who opens it, and disabling shuts them out", async () => {
  const workspace = await startWorkspace();
  const admin = await openConsole(workspace, await workspace.user("alice", { admin: true }), "/people");
  await press(admin, "Invite");
  await fill(admin, { Handle: "@Bob" });
  await press(admin, "Create link");
  const link = await admin.locator(".secret code").textContent();
  await admin.goto(link);
  await shown(admin, "You are already signed in as @alice");
  await press(admin, "Cancel");

  const newcomer = await openPage(workspace);
  await newcomer.goto(link);
  await shown(newcomer, "Put your first agent to work");
  expect(await newcomer.getByRole("link", { name: "People" }).count()).toBe(0);

  await admin.getByRole("link", { name: "People" }).click();
  await choose(admin, "Actions for bob", "Disable");
  await press(admin, "Disable");
  await shown(newcomer, "Your session has ended");
});

test("signing in as someone else in one tab changes the other tabs too", async () => {
  const { workspace, alice } = await roomWithAgent();
  const first = await openConsole(workspace, alice);
  const second = await first.context().newPage();
  await second.goto(await signInPath(workspace, await workspace.user("bob")));
  await press(second, "Use the link");
  await second.getByRole("button", { name: "Account of bob" }).waitFor();

  // The first tab notices either the new cookie or, just before it arrives, the end of the old one.
  await first.getByRole("button", { name: /Account of bob|^Sign in$/ }).waitFor();
  expect(await first.getByText("New chat").count()).toBe(0);
});
