import { expect, test } from "vitest";
import { expectAccessible, openConsole } from "../support/browser.js";
import { roomWithAgent } from "../support/workspace.js";

test("a link signs in, opens the page it names, and leaves the address bar", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  await alice.patch(`/me/chats/${room}`, { chat: { title: "Launch" } });
  const page = await openConsole(workspace, alice, `/rooms/${room}`);
  await page.getByRole("heading", { name: "Launch" }).waitFor();
  expect(page.url()).toBe(`${workspace.url}/rooms/${room}`);
  await expectAccessible(page);
});
