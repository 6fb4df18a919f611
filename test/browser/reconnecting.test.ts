import { expect, test } from "vitest";
import { MINUTE } from "../../src/core/clock.js";
import { startTestServer } from "../../src/testing/index.js";
import { Actor } from "../support/actor.js";
import { openConsole } from "../support/browser.js";
import { roomWithAgent } from "../support/workspace.js";
import { titledRoom } from "./busy-workspace.js";
import { eventually, fill, gone, press, shown } from "./gestures.js";

/** Stops the page's server, runs `meanwhile` on another port of the same store, and starts it again. */
async function outage({ workspace, clock }, page, meanwhile) {
  await workspace.stop();
  await shown(page, "Reconnecting");
  const elsewhere = await startTestServer({ ...workspace.storage, clock });
  await meanwhile((actor) => new Actor(elsewhere, actor)).finally(elsewhere.close);
  await workspace.restart();
  await gone(page, "Reconnecting");
}

test("after a restart the page shows what a fresh load would", async () => {
  const scene = await roomWithAgent();
  const { workspace, alice, bot, room, clock } = scene;
  const page = await openConsole(workspace, alice, "/inbox");
  await shown(page, "Nothing needs you");
  await outage(scene, page, async (via) => {
    const added = await titledRoom(via(alice), "Made meanwhile", bot);
    await via(alice).must("DELETE", `/me/chats/${room}`);
    await via(alice).must("PUT", "/me/profile", { user: { first_name: "Operator" } });
    await via(bot).say(added, "Are you there?", alice);
    await via(bot).emit(added, "attention", "Which region?", { kind: "question" });
    await clock.advance(MINUTE);
  });

  const fresh = await page.context().newPage();
  await fresh.goto("/inbox");
  for (const text of ["Which region?", "1 unread", "Operator", "Set a password"]) await shown(fresh, text);
  // The fresh page is still loading its parts, so it is read again each time too.
  await eventually(async () => {
    const [old, loaded] = await Promise.all(
      [page, fresh].map((each) => each.locator(".shell").ariaSnapshot()),
    );
    return old === loaded || { old, loaded };
  }).toBe(true);
});

test("while the server is away a form keeps its text, and screens that failed to load recover", async () => {
  const scene = await roomWithAgent();
  const page = await openConsole(scene.workspace, scene.alice, "/inbox");
  await shown(page, "Nothing needs you");
  await shown(page, "New chat");
  await outage(scene, page, async () => {
    await press(page, "New room");
    await fill(page, { Title: "Launch" });
    await press(page, "Create room");
    await page.getByRole("alert").filter({ hasText: "The server cannot be reached" }).waitFor();
    expect(await page.getByLabel("Title").inputValue()).toBe("Launch");
    await press(page, "Cancel");
    await page.getByRole("link", { name: "Memories" }).click();
    await shown(page, "This did not load");
  });
  await shown(page, "No memories yet");

  await outage(scene, page, async () => {
    await page.getByRole("link", { name: "New chat" }).click();
    await shown(page, "This screen could not be shown");
  });
  await page.getByLabel("Message", { exact: true }).waitFor();
});
